import type { Register } from '../../mir/registers.ts';

/** A stretch of the function, up to but not including `end`, in which one dword holds one value. */
export interface Segment {
  readonly start: number;
  readonly end: number;
  /** Copies have the value of their source, and so may overlap it. */
  readonly value: number;
  readonly owner: Register;
}

/** The use of one dword over time, as ordered segments that do not overlap. */
export class Timeline {
  /** Where the last search ended. Placement asks about one time after another, so the next often ends there too. */
  private lastFound = 0;

  constructor(readonly segments: Segment[] = []) {}

  /** A segment here that holds another value while one of `other` is live. */
  clashWith(other: Timeline | undefined): Segment | undefined {
    const { segments } = this;
    if (!other) return undefined;
    for (let position = 0; position < other.segments.length; position++) {
      const { start, end, value } = other.segments[position];
      for (let index = this.firstEndingAfter(start); index < segments.length && segments[index].start < end; index++) {
        if (segments[index].value !== value) return segments[index];
      }
    }
    return undefined;
  }

  /** The segment must not clash. It is joined to those of the same value that it overlaps or touches. */
  add(segment: Segment): void {
    const { segments } = this;
    // Most segments come in order of time.
    if (segments.length === 0 || segments[segments.length - 1].end < segment.start) return void segments.push(segment);
    let { start, end } = segment;
    let first = this.firstEndingAfter(start - 1);
    if (segments[first]?.end === start && segments[first].value !== segment.value) first++;
    let last = first;
    for (; last < segments.length && segments[last].start <= end && segments[last].value === segment.value; last++) {
      start = Math.min(start, segments[last].start);
      end = Math.max(end, segments[last].end);
    }
    const joined = last === first ? segment : { start, end, value: segment.value, owner: segment.owner };
    if (last === first + 1) segments[first] = joined;
    else segments.splice(first, last - first, joined);
  }

  addAll(other: Timeline | undefined): void {
    if (other) for (let index = 0; index < other.segments.length; index++) this.add(other.segments[index]);
  }

  private firstEndingAfter(time: number): number {
    const { segments, lastFound } = this;
    const isPast = lastFound < segments.length && segments[lastFound].end > time;
    if (isPast && (lastFound === 0 || segments[lastFound - 1].end <= time)) return lastFound;
    let low = 0;
    let high = this.segments.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (segments[middle].end > time) high = middle;
      else low = middle + 1;
    }
    return (this.lastFound = low);
  }
}
