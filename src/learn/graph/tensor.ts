export type TensorShape = readonly number[];

/** A value in a graph that is yet to run: one ONNX node, with a shape known in advance. */
export interface Tensor {
  readonly op: string;
  readonly shape: TensorShape;
  readonly inputs: readonly Tensor[];
  readonly attributes?: Attributes;
  /** The name under which an `Input` is fed. */
  readonly name?: string;
  /** The content of a `Constant`. */
  readonly value?: Float32Array | BigInt64Array;
  /** What this is a function of; for a compound operation these lie further back than `inputs`. */
  readonly causes: readonly Cause[];
}

export type Attributes = Readonly<Record<string, { int: number } | { float: number } | { ints: TensorShape }>>;

/** An argument, and how a gradient at the result is carried back to it. */
export type Cause = readonly [Tensor, (gradient: Tensor) => Tensor];

export function countOf(shape: TensorShape): number {
  return shape.reduce((product, length) => product * length, 1);
}

/** A node through which no gradient flows. */
export function node(op: string, shape: TensorShape, inputs: readonly Tensor[], attributes?: Attributes): Tensor {
  return { op, shape, inputs, attributes, causes: [] };
}

export function causedBy(tensor: Tensor, ...causes: Cause[]): Tensor {
  return { ...tensor, causes };
}

export function input(name: string, shape: TensorShape): Tensor {
  return { ...node('Input', shape, []), name };
}

export function constant(values: ArrayLike<number>, shape: TensorShape = [values.length]): Tensor {
  return { ...node('Constant', shape, []), value: Float32Array.from(values) };
}

export function scalarTensor(value: number): Tensor {
  return constant([value], []);
}

export function integers(values: ArrayLike<number>): Tensor {
  return { ...node('Constant', [values.length], []), value: BigInt64Array.from(Array.from(values), BigInt) };
}

/** All that `ends` are made from, each tensor after its own sources. */
export function topologicalOrder(ends: readonly Tensor[], sourcesOf: (tensor: Tensor) => readonly Tensor[]): Tensor[] {
  const order = new Set<Tensor>();
  const visit = (tensor: Tensor): void => {
    if (order.has(tensor)) return;
    for (const source of sourcesOf(tensor)) visit(source);
    order.add(tensor);
  };
  for (const end of ends) visit(end);
  return [...order];
}
