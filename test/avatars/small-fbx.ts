/**
 * An ASCII FBX in centimetres, as 3ds Max writes its paths: a square of 50 cm, with colours and opacity in side files.
 * Its corners are red, green, blue and grey, and `jawOpen` tips it 45° forward.
 */
export function smallFbx({ hasMesh = true, hasTextures = true } = {}) {
  const array = (name, values) => `${name}: *${values.length} {\n\ta: ${values}\n}`;
  const block = (head, ...lines) => `${head} {\n${lines.join("\n").replace(/^/gm, "\t")}\n}`;
  const layer = (kind, values) =>
    block(
      `LayerElement${kind}: 0`,
      'MappingInformationType: "ByPolygonVertex"',
      'ReferenceInformationType: "Direct"',
      values,
    );
  const texture = (id, file) => [
    block(`Video: ${id}, "Video::${file}", "Clip"`, `RelativeFilename: "C:\\Art\\maps\\${file}"`),
    block(`Texture: ${id + 1}, "Texture::${file}", ""`, `FileName: "C:\\Art\\maps\\${file}"`),
  ];
  const objects = [
    block(
      'Geometry: 1, "Geometry::Card", "Mesh"',
      array("Vertices", [0, 0, 0, 50, 0, 0, 50, 50, 0, 0, 50, 0]),
      array("PolygonVertexIndex", [0, 1, 2, -4]),
      layer("UV", array("UV", [0, 0, 1, 0, 1, 1, 0, 1])),
      layer("Normal", array("Normals", [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1])),
      layer("Color", array("Colors", [1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 0.5, 0.5, 0.5, 1])),
    ),
    block('Deformer: 4, "Deformer::Face", "BlendShape"', "Version: 100"),
    block('Deformer: 5, "SubDeformer::jawOpen", "BlendShapeChannel"', array("FullWeights", [100])),
    block(
      'Geometry: 6, "Geometry::jawOpen", "Shape"',
      array("Indexes", [2, 3]),
      array("Vertices", [0, 0, 50, 0, 0, 50]),
    ),
    block(`Model: 2, "Model::Card", "${hasMesh ? "Mesh" : "Null"}"`, "Version: 232"),
    block('Material: 3, "Material::Lace", ""', 'ShadingModel: "phong"'),
    ...texture(10, "Lace.PNG"),
    ...texture(20, "lace opacity.png"),
  ];
  const links = ["2,0", "1,2", "3,2", "4,1", "5,4", "6,5", "10,11", "20,21"].map((pair) => `C: "OO",${pair}`);
  if (hasTextures) links.push('C: "OP",11,3, "DiffuseColor"', 'C: "OP",21,3, "TransparentColor"');
  return [
    "; FBX 7.4.0 project file",
    `; ${"-".repeat(200)}`,
    block("FBXHeaderExtension: ", "FBXVersion: 7400"),
    block("Objects: ", ...objects),
    block("Connections: ", ...links),
    "",
  ].join("\n");
}
