import { type Problem, quote } from "@mien/core";
import { FRAMINGS } from "@mien/settings";
import type { StageDescription } from "@mien/stream";
import { Color } from "three";

const HEX_COLOUR = /^#?([\da-f]{3}|[\da-f]{6})$/;

/** A comma is a decimal point, except in thousands of milliseconds. */
function leadingNumber(text: string): number | undefined {
  const value = Number.parseFloat(text.replace(/^([1-9]\d*),(\d{3}\s*m)/, "$1$2").replace(",", "."));
  return value >= 0 ? value : undefined;
}

/** Reads an element's attributes as people type them. One that cannot be used is reported, and counts as absent. */
export class ElementAttributes {
  /** By attribute. The stage's every change has them read again, and a fault is told once. */
  readonly #reported = new Map<string, string>();
  readonly #element: Element;
  readonly #report: (problem: Problem) => void;

  constructor(element: Element, report: (problem: Problem) => void) {
    this.#element = element;
    this.#report = report;
  }

  flag(name: string): boolean {
    return !/^(0|false|no|off)$/i.test(this.#element.getAttribute(name) ?? "off");
  }

  rate(name: string): number | undefined {
    return this.#read(name, "a number, such as 30", leadingNumber);
  }

  seconds(name: string): number | undefined {
    return this.#read(name, "seconds, such as 0.15", (text) => {
      const value = leadingNumber(text);
      return value && /^[\d.,\s]+m(s|illi)/.test(text) ? value / 1000 : value;
    });
  }

  choice<const Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    return this.#read(name, `one of ${choices.join(", ")}`, (text) => choices.find((choice) => choice === text));
  }

  /** Null is transparent. */
  colour(name: string): string | null | undefined {
    return this.#read(name, "a colour such as 00ff00 or lime, or transparent", (text) => {
      if (text === "transparent") return null;
      if (Object.hasOwn(Color.NAMES, text)) return text;
      return HEX_COLOUR.test(text) ? text.replace(/^#?/, "#") : undefined;
    });
  }

  /** A preset or one of the stage's saved shots, in its own spelling. */
  shot(name: string, stage: Pick<StageDescription, "shots"> | null): string | undefined {
    const known = [...FRAMINGS, ...Object.keys(stage?.shots ?? {})];
    const typed = this.#element.getAttribute(name)?.trim();
    if (!stage || (typed && known.includes(typed))) return typed;
    return this.#read(name, `one of ${known.join(", ")}`, (text) => known.find((shot) => shot.toLowerCase() === text));
  }

  /** The names in a list, in the stage's own spelling. */
  performers(name: string, stage: { performers: { name: string }[] } | null): string[] | undefined {
    const typed = this.#element.getAttribute(name)?.match(/[^,\s]([^,]*[^,\s])?/g) ?? undefined;
    if (!typed || !stage) return typed;
    const present = stage.performers.map((performer) => performer.name);
    const names = typed.map((given) => {
      const alike = present.filter((known) => known.toLowerCase() === given.toLowerCase());
      return alike.length === 1 ? alike[0] : given;
    });
    const absent = names.filter((each) => !present.includes(each));
    if (absent.length === 0) this.#reported.delete(name);
    else {
      this.reportOnce(name, {
        code: "PERFORMER_ABSENT",
        message: `Nobody called ${absent.map(quote).join(" or ")} is on stage.`,
        hint: `They will be shown when they come. On stage now: ${present.map(quote).join(", ") || "nobody"}.`,
      });
    }
    return [...new Set(names)];
  }

  #read<Value>(name: string, wanted: string, parse: (text: string) => Value | undefined): Value | undefined {
    const text = this.#element.getAttribute(name)?.trim();
    const value = text ? parse(text.toLowerCase()) : undefined;
    if (!text || value !== undefined) this.#reported.delete(name);
    else {
      const message = `The option ${name} cannot be ${quote(text)}, and is ignored.`;
      this.reportOnce(name, { code: "OPTION_INVALID", message, hint: `Give ${wanted}.` });
    }
    return value;
  }

  reportOnce(name: string, problem: Problem): void {
    if (this.#reported.get(name) === problem.message) return;
    this.#reported.set(name, problem.message);
    this.#report(problem);
  }
}
