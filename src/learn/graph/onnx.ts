// Field numbers are those of onnx.proto.
import protobuf from 'protobufjs/minimal.js';
import { type Attributes, type Tensor, type TensorShape, topologicalOrder } from './tensor.js';

export type Arrays = Record<string, Float32Array>;

export interface Program {
  readonly onnx: Uint8Array;
  readonly inputs: Readonly<Record<string, TensorShape>>;
}

export interface OnnxSession {
  /** Arrays that the program does not ask for are ignored. */
  run(inputs: Arrays): Promise<Arrays>;
  release(): Promise<void>;
}

/** Loads a program into ONNX Runtime. */
export type OnnxRuntime = (program: Program) => Promise<OnnxSession>;

type Field = readonly [number, number | string | Uint8Array | { float: number } | Field[]];

const IR_VERSION = 8;
const OPSET = 17;
const [FLOAT, INT64] = [1, 7];

function encode(fields: readonly Field[]): Uint8Array {
  const writer = protobuf.Writer.create();
  for (const [id, value] of fields) {
    if (typeof value === 'number') writer.uint32(id << 3).int64(value);
    else if (typeof value === 'string') writer.uint32((id << 3) | 2).string(value);
    else if ('float' in value) writer.uint32((id << 3) | 5).float(value.float);
    else writer.uint32((id << 3) | 2).bytes(Array.isArray(value) ? encode(value) : value);
  }
  return writer.finish();
}

function message(fields: Record<number, Field[1] | { each: readonly Field[1][] }>): Field[] {
  return Object.entries(fields).flatMap(([id, value]) =>
    (typeof value === 'object' && 'each' in value ? value.each : [value]).map((item): Field => [Number(id), item]),
  );
}

function declaration(name: string, shape: TensorShape): Field[] {
  const dimensions = message({ 1: { each: shape.map((length) => message({ 1: length })) } });
  return message({ 1: name, 2: message({ 1: message({ 1: FLOAT, 2: dimensions }) }) });
}

function attribute([name, value]: [string, Attributes[string]]): Field[] {
  if ('float' in value) return message({ 1: name, 2: value, 20: 1 });
  return message('int' in value ? { 1: name, 3: value.int, 20: 2 } : { 1: name, 8: { each: value.ints }, 20: 7 });
}

/** The ONNX model that computes `outputs`, and nothing that they do not need. */
export function compileOnnx(outputs: Readonly<Record<string, Tensor>>): Program {
  const order = topologicalOrder(Object.values(outputs), (tensor) => tensor.inputs);
  const names = new Map(order.map((tensor, index) => [tensor, tensor.name ?? `t${index}`]));
  const nameOf = (tensor: Tensor): string => names.get(tensor) as string;
  const inputs: Record<string, TensorShape> = {};
  const graph: Field[] = [[2, 'verdure']];
  for (const tensor of order) {
    const { op, shape, value, attributes = {} } = tensor;
    const name = nameOf(tensor);
    if (op === 'Input') {
      inputs[name] = shape;
    } else if (value) {
      const type = value instanceof Float32Array ? FLOAT : INT64;
      graph.push([5, message({ 1: { each: shape }, 2: type, 8: name, 9: new Uint8Array(value.buffer) })]);
    } else {
      const settings = Object.entries(attributes).map(attribute);
      graph.push([1, message({ 1: { each: tensor.inputs.map(nameOf) }, 2: name, 4: op, 5: { each: settings } })]);
    }
  }
  for (const [name, shape] of Object.entries(inputs)) graph.push([11, declaration(name, shape)]);
  for (const [name, tensor] of Object.entries(outputs)) {
    graph.push([1, message({ 1: nameOf(tensor), 2: name, 4: 'Identity' })], [12, declaration(name, tensor.shape)]);
  }
  return { onnx: encode(message({ 1: IR_VERSION, 7: graph, 8: message({ 2: OPSET }) })), inputs };
}
