// Reads a JSON list of Swift sources, and prints for each the lines that do not parse.
import { createRequire } from "node:module";
import { json } from "node:stream/consumers";
import { Language, Parser } from "web-tree-sitter";

function faultyLines(node) {
  if (node.isError || node.isMissing) return [node.startPosition.row + 1];
  if (!node.hasError) return [];
  const below = node.children.flatMap(faultyLines);
  return below.length > 0 ? below : [node.startPosition.row + 1];
}

await Parser.init();
const grammar = createRequire(import.meta.url).resolve("tree-sitter-wasms/out/tree-sitter-swift.wasm");
const parser = new Parser().setLanguage(await Language.load(grammar));
const sources = await json(process.stdin);
console.log(JSON.stringify(sources.map((source) => faultyLines(parser.parse(source).rootNode))));
