import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

// The little of ONNX's file format that WebGPU makes us write. The numbers are those of onnx.proto.

const MODEL = { irVersion: 1, graph: 7, opsetImport: 8 };
const OPSET = { version: 2 };
const GRAPH = { node: 1, name: 2, initializer: 5, input: 11, output: 12 };
const NODE = { input: 1, output: 2, name: 3, opType: 4, attribute: 5 };
const ATTRIBUTE = { name: 1, integer: 3, type: 20 };
const TENSOR = { externalData: 13 };
const ENTRY = { value: 2 };
const VALUE = { name: 1, type: 2 };
const TYPE = { tensor: 1 };
const TENSOR_TYPE = { element: 1 };
const [FLOAT, INT64, INTEGER_ATTRIBUTE] = [1, 7, 2];

type Field = readonly [number, number | string | Uint8Array];

/** A model that applies `opType` to float and then integer tensors of any shape. Its result is named `output`. */
export function oneNodeModel(
  opType: string,
  floats: readonly string[],
  integers: readonly string[],
  attributes: Record<string, number> = {},
): Uint8Array {
  const value = (name: string, element: number): Uint8Array =>
    message(
      [VALUE.name, name],
      [VALUE.type, message([TYPE.tensor, message([TENSOR_TYPE.element, element])])],
    );
  const attribute = ([name, integer]: [string, number]): Uint8Array =>
    message([ATTRIBUTE.name, name], [ATTRIBUTE.integer, integer], [ATTRIBUTE.type, INTEGER_ATTRIBUTE]);
  const node = message(
    ...[...floats, ...integers].map((name): Field => [NODE.input, name]),
    [NODE.output, "output"],
    [NODE.opType, opType],
    ...Object.entries(attributes).map((entry): Field => [NODE.attribute, attribute(entry)]),
  );
  const graph = message(
    [GRAPH.node, node],
    [GRAPH.name, opType],
    ...floats.map((name): Field => [GRAPH.input, value(name, FLOAT)]),
    ...integers.map((name): Field => [GRAPH.input, value(name, INT64)]),
    [GRAPH.output, value("output", FLOAT)],
  );
  return message(
    [MODEL.irVersion, 11],
    [MODEL.graph, graph],
    [MODEL.opsetImport, message([OPSET.version, 23])],
  );
}

/**
 * Names the nodes that look tokens up and cast the rows found, as onnxruntime places a node only by its name and our
 * graphs store none. `model` is a model.onnx, and so is the result's.
 */
export function nameEmbeddingNodes(model: Uint8Array): { model: Uint8Array; names: string[] } {
  const names: string[] = [];
  const name = (node: Uint8Array): Uint8Array => {
    const [inputs, [opType]] = [texts(node, NODE.input), texts(node, NODE.opType)];
    const castsRows = opType === "Cast" && inputs.some((input) => names.includes(input));
    if (!inputs.includes("input_ids") && !castsRows) return node;
    const [output = ""] = texts(node, NODE.output);
    names.push(output);
    return Buffer.concat([node, message([NODE.name, output])]);
  };
  return { model: edited(model, MODEL.graph, (graph) => edited(graph, GRAPH.node, name)), names };
}

/** Points the weights that `model` keeps in the file `from` at the file `to`. */
export function renameDataFile(model: Uint8Array, from: string, to: string): Uint8Array {
  const rename = (value: Uint8Array): Uint8Array =>
    Buffer.from(from).equals(value) ? Buffer.from(to) : value;
  const inTensor = (tensor: Uint8Array): Uint8Array =>
    edited(tensor, TENSOR.externalData, (entry) => edited(entry, ENTRY.value, rename));
  return edited(model, MODEL.graph, (graph) => edited(graph, GRAPH.initializer, inTensor));
}

function message(...fields: readonly Field[]): Uint8Array {
  const writer = new BinaryWriter();
  for (const [number, value] of fields) {
    if (typeof value === "number") writer.tag(number, WireType.Varint).uint32(value);
    else writer.tag(number, WireType.LengthDelimited).bytes(Buffer.from(value));
  }
  return writer.finish();
}

function edited(bytes: Uint8Array, field: number, edit: (value: Uint8Array) => Uint8Array): Uint8Array {
  const [reader, writer] = [new BinaryReader(bytes), new BinaryWriter()];
  while (reader.pos < reader.len) {
    const [number, type] = reader.tag();
    writer.tag(number, type);
    if (number === field) writer.bytes(edit(reader.bytes()));
    else writer.raw(reader.skip(type));
  }
  return writer.finish();
}

function texts(bytes: Uint8Array, field: number): string[] {
  const [reader, found] = [new BinaryReader(bytes), [] as string[]];
  while (reader.pos < reader.len) {
    const [number, type] = reader.tag();
    if (number === field) found.push(reader.string());
    else reader.skip(type);
  }
  return found;
}
