/** Whole numbers by least cost. An item may be in it more than once; equal costs leave in a fixed order. */
export class Heap {
  size: number = 0;
  private costs: Float64Array = new Float64Array(1024);
  private items: Int32Array = new Int32Array(1024);

  push(item: number, cost: number): void {
    if (this.size === this.items.length) this.enlarge();
    const { costs, items } = this;
    let at = this.size++;
    for (let parent = (at - 1) >> 1; at > 0 && costs[parent] > cost; at = parent, parent = (at - 1) >> 1) {
      costs[at] = costs[parent];
      items[at] = items[parent];
    }
    costs[at] = cost;
    items[at] = item;
  }

  pop(): number {
    const { costs, items } = this;
    const first = items[0];
    const size = --this.size;
    const cost = costs[size];
    let at = 0;
    for (let child = 1; child < size; at = child, child = 2 * at + 1) {
      if (child + 1 < size && costs[child + 1] < costs[child]) child++;
      if (costs[child] >= cost) break;
      costs[at] = costs[child];
      items[at] = items[child];
    }
    costs[at] = cost;
    items[at] = items[size];
    return first;
  }

  private enlarge(): void {
    const [costs, items] = [new Float64Array(2 * this.size), new Int32Array(2 * this.size)];
    costs.set(this.costs);
    items.set(this.items);
    [this.costs, this.items] = [costs, items];
  }
}
