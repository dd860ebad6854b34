// Every derivative is built from these same operations, so it can be differentiated again.
import {
  type Cause,
  causedBy,
  constant,
  countOf,
  integers,
  node,
  scalarTensor,
  type Tensor,
  type TensorShape,
} from './tensor.js';

export function reshape(x: Tensor, wanted: TensorShape): Tensor {
  const shape = wanted.map((length) => (length === -1 ? countOf(x.shape) / -countOf(wanted) : length));
  if (countOf(shape) !== countOf(x.shape)) throw new Error(`cannot reshape [${x.shape}] to [${wanted}]`);
  if (String(shape) === String(x.shape)) return x;
  return causedBy(node('Reshape', shape, [x, integers(shape)]), [x, (dy) => reshape(dy, x.shape)]);
}

export function transpose(x: Tensor, order: TensorShape): Tensor {
  const shape = order.map((axis) => x.shape[axis]);
  const back = order.map((_, axis) => order.indexOf(axis));
  return causedBy(node('Transpose', shape, [x], { perm: { ints: order } }), [x, (dy) => transpose(dy, back)]);
}

function expand(x: Tensor, shape: TensorShape): Tensor {
  return causedBy(node('Expand', shape, [x, integers(shape)]), [x, (dy) => sumTo(dy, x.shape)]);
}

/** Sums over the axes along which `shape` would be broadcast to that of `x`. */
export function sumTo(x: Tensor, shape: TensorShape): Tensor {
  const kept = [...Array(x.shape.length - shape.length).fill(1), ...shape];
  const axes = kept.flatMap((length, axis) => (length === x.shape[axis] ? [] : [axis]));
  if (axes.length === 0) return reshape(x, shape);
  return reshape(causedBy(node('ReduceSum', kept, [x, integers(axes)]), [x, (dy) => expand(dy, x.shape)]), shape);
}

export function mean(x: Tensor, shape: TensorShape = []): Tensor {
  return times(sumTo(x, shape), countOf(shape) / countOf(x.shape));
}

function binary(op: string, a: Tensor, b: Tensor, toA: Cause[1], toB: Cause[1]): Tensor {
  const rank = Math.max(a.shape.length, b.shape.length);
  const shape = Array.from({ length: rank }, (_, i) => Math.max(a.shape.at(i - rank) ?? 1, b.shape.at(i - rank) ?? 1));
  return causedBy(node(op, shape, [a, b]), [a, (dy) => sumTo(toA(dy), a.shape)], [b, (dy) => sumTo(toB(dy), b.shape)]);
}

const unchanged = (dy: Tensor): Tensor => dy;

export function add(a: Tensor, b: Tensor): Tensor {
  return binary('Add', a, b, unchanged, unchanged);
}

export function subtract(a: Tensor, b: Tensor): Tensor {
  return binary('Sub', a, b, unchanged, (dy) => times(dy, -1));
}

export function multiply(a: Tensor, b: Tensor): Tensor {
  return binary(
    'Mul',
    a,
    b,
    (dy) => multiply(dy, b),
    (dy) => multiply(dy, a),
  );
}

export function times(x: Tensor, factor: number): Tensor {
  return multiply(x, scalarTensor(factor));
}

export function plus(x: Tensor, term: number): Tensor {
  return add(x, scalarTensor(term));
}

export function square(x: Tensor): Tensor {
  return multiply(x, x);
}

function unary(plain: Tensor, x: Tensor, slopeAt: (y: Tensor) => Tensor): Tensor {
  let slope: Tensor | undefined;
  const y: Tensor = causedBy(plain, [
    x,
    (dy) => {
      slope ??= slopeAt(y);
      return multiply(dy, slope);
    },
  ]);
  return y;
}

/** `low` where x is negative and 1 where it is positive; several times faster than `Where`. */
function step(x: Tensor, low: number): Tensor {
  return node('Clip', x.shape, [times(x, 1e20), scalarTensor(low), scalarTensor(1)]);
}

export function leakyRelu(x: Tensor, leak: number): Tensor {
  return unary(node('LeakyRelu', x.shape, [x], { alpha: { float: leak } }), x, (y) => step(y, leak));
}

export function abs(x: Tensor): Tensor {
  return unary(node('Abs', x.shape, [x]), x, () => step(x, -1));
}

export function tanh(x: Tensor): Tensor {
  return unary(node('Tanh', x.shape, [x]), x, (y) => subtract(scalarTensor(1), square(y)));
}

function sigmoid(x: Tensor): Tensor {
  return unary(node('Sigmoid', x.shape, [x]), x, (y) => subtract(y, square(y)));
}

export function softplus(x: Tensor): Tensor {
  return unary(node('Softplus', x.shape, [x]), x, () => sigmoid(x));
}

export function inverseRoot(x: Tensor): Tensor {
  const plain = node('Reciprocal', x.shape, [node('Sqrt', x.shape, [x])]);
  return unary(plain, x, (y) => times(multiply(y, square(y)), -0.5));
}

/** The product of two matrices, either of which may be read transposed. */
export function matmul(a: Tensor, b: Tensor, turnA: boolean = false, turnB: boolean = false): Tensor {
  const shape = [a.shape[turnA ? 1 : 0], b.shape[turnB ? 0 : 1]];
  return causedBy(
    node('Gemm', shape, [a, b], { transA: { int: Number(turnA) }, transB: { int: Number(turnB) } }),
    [a, (dy) => (turnA ? matmul(b, dy, turnB, true) : matmul(dy, b, false, !turnB))],
    [b, (dy) => (turnB ? matmul(dy, a, true, turnA) : matmul(a, dy, !turnA, false))],
  );
}

export function slice(x: Tensor, axis: number, start: number, length: number): Tensor {
  const bounds = [[start], [start + length], [axis]].map(integers);
  const plain = node('Slice', x.shape.with(axis, length), [x, ...bounds]);
  return causedBy(plain, [x, (dy) => pad(dy, axis, start, x.shape[axis] - start - length)]);
}

export function pad(x: Tensor, axis: number, before: number, after: number): Tensor {
  const zeros = (length: number): Tensor[] => {
    const shape = x.shape.with(axis, length);
    return length > 0 ? [constant(new Float32Array(countOf(shape)), shape)] : [];
  };
  return concat([...zeros(before), x, ...zeros(after)], axis);
}

export function concat(parts: readonly Tensor[], axis: number): Tensor {
  let length = 0;
  const causes = parts.map((part): Cause => {
    const start = length;
    length += part.shape[axis];
    return [part, (dy) => slice(dy, axis, start, part.shape[axis])];
  });
  return causedBy(node('Concat', parts[0].shape.with(axis, length), parts, { axis: { int: axis } }), ...causes);
}

/** Filters square images `[batch, side, side]` without padding: by `across` along rows, and `down` along columns. */
export function filter(x: Tensor, across: readonly number[], down: readonly number[], stride: number = 1): Tensor {
  const pass = (images: Tensor, taps: readonly number[]): Tensor => {
    const [batch, rows, columns] = images.shape;
    const kept = Math.floor((columns - taps.length) / stride) + 1;
    const band = new Float32Array(kept * columns);
    for (let i = 0; i < kept; i++) band.set(taps, i * columns + i * stride);
    const product = matmul(reshape(images, [-1, columns]), constant(band, [kept, columns]), false, true);
    return transpose(reshape(product, [batch, rows, kept]), [0, 2, 1]);
  };
  return pass(pass(x, across), down);
}
