/** The places of a longest run of rising values, which need not be neighbours. Negative values are passed over. */
export function longestRise(values: ArrayLike<number>): number[] {
  const ends: number[] = [];
  const earlier = new Int32Array(values.length);
  for (let place = 0; place < values.length; place++) {
    if (values[place] < 0) continue;
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (values[ends[middle]] < values[place]) low = middle + 1;
      else high = middle;
    }
    earlier[place] = low > 0 ? ends[low - 1] : -1;
    ends[low] = place;
  }
  for (let length = ends.length - 1; length > 0; length--) ends[length - 1] = earlier[ends[length]];
  return ends;
}
