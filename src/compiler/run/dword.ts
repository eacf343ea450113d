import type { Reading } from './opcode-kinds.ts';

/** Integer instructions work on these too. */
const isSpecial = ({ kind }: Reading): boolean => kind === 'mask' || kind === 'address';

/** One dword of one value. Those that are moved into each other form a family, which pools what is known. */
export class Dword {
  /** How its own instruction made it. */
  made: Reading | undefined = undefined;
  private parent: Dword = this;
  private facts = { made: [] as Reading[], used: [] as Reading[], loaded: [] as Dword[], isApart: false };

  get family(): Dword {
    while (this.parent !== this.parent.parent) this.parent = this.parent.parent;
    return this.parent;
  }

  /** Every way in which the family is made or used. */
  get readings(): Reading[] {
    const { made, used } = this.family.facts;
    return [...made, ...used];
  }

  /** Undefined for bits that are only moved about. */
  get reading(): Reading | undefined {
    const { made, used } = this.family.facts;
    const special = made.find(isSpecial) ?? used.find(isSpecial);
    const isInteger = this.made?.kind === 'integer' || this.made?.kind === 'long';
    return (isInteger && special) || (this.made ?? special ?? made[0] ?? used[0]);
  }

  /** Of an address: the dwords that are loaded through it. */
  get loaded(): Dword[] {
    return this.family.facts.loaded;
  }

  /** Of an address: the code promises that no store through another reaches its memory. */
  get isApart(): boolean {
    return this.family.facts.isApart;
  }

  set isApart(isApart: boolean) {
    this.family.facts.isApart = isApart;
  }

  note(reading: Reading, role: 'made' | 'used'): void {
    if (role === 'made') this.made = reading;
    addNew(this.family.facts[role], [reading]);
  }

  join(other: Dword | undefined): void {
    const [ours, theirs] = [other?.family, this.family];
    if (!ours || ours === theirs) return;
    theirs.parent = ours;
    addNew(ours.facts.made, theirs.facts.made);
    addNew(ours.facts.used, theirs.facts.used);
    for (const dword of theirs.facts.loaded) ours.facts.loaded.push(dword);
    ours.facts.isApart ||= theirs.facts.isApart;
  }
}

function addNew(readings: Reading[], more: readonly Reading[]): void {
  for (const each of more)
    if (!readings.some(({ kind, isHigh }) => kind === each.kind && isHigh === each.isHigh)) readings.push(each);
}
