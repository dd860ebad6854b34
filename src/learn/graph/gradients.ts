import { add } from './operations.js';
import { scalarTensor, type Tensor, topologicalOrder } from './tensor.js';

/** The gradient of a scalar with respect to each of `variables`, as further nodes of the same graph. */
export function gradients(loss: Tensor, variables: readonly Tensor[]): Tensor[] {
  const order = topologicalOrder([loss], (tensor) => tensor.causes.map(([cause]) => cause));
  const affected = new Set(variables);
  for (const tensor of order) if (tensor.causes.some(([cause]) => affected.has(cause))) affected.add(tensor);

  const found = new Map([[loss, scalarTensor(1)]]);
  for (const tensor of order.reverse()) {
    const gradient = found.get(tensor);
    if (!gradient) continue;
    for (const [cause, carry] of tensor.causes) {
      if (!affected.has(cause)) continue;
      const earlier = found.get(cause);
      found.set(cause, earlier ? add(earlier, carry(gradient)) : carry(gradient));
    }
  }
  return variables.map((variable) => {
    const gradient = found.get(variable);
    if (!gradient) throw new Error(`the loss does not depend on ${variable.name ?? variable.op}`);
    return gradient;
  });
}
