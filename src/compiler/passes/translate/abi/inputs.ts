// The hidden inputs: the registers that the hardware, or a caller, fills besides the arguments.
import type { ArgumentLocation } from '../../../mir/function-info.ts';
import type { PhysicalRegister, VirtualRegister } from '../../../mir/registers.ts';
import { S32 } from '../../../mir/types.ts';
import type { RegisterRecipe } from '../../../rewrite/builder.ts';
import { tuple } from '../../../target/physical-registers.ts';
import { registerClass } from '../../../target/register-classes.ts';
import type { Translation } from '../context.ts';
import { DIMENSIONS, neededInputs } from './needs.ts';

const WORK_ITEM_ID_BITS = 10;
/** Some GPUs start a wave wrongly unless this many SGPRs are filled. */
const FEWEST_FILLED_SGPRS = 16;

export function workItemIdShift(dimension: number): number {
  return WORK_ITEM_ID_BITS * dimension;
}

export function classOfInput({ file, bits }: PhysicalRegister): ReturnType<typeof registerClass> {
  return registerClass(`${file}_${bits}`);
}

/** Adds to the live-ins of the first block, which llc keeps in order of size, file and number. */
export function markLiveIn({ build, fn }: Translation, registers: readonly PhysicalRegister[]): void {
  const [entry] = fn.blocks;
  const all = [...new Set([...entry.liveIns.map(({ register }) => register), ...registers])];
  all.sort(
    (a, b) =>
      Number(a.count > 1) - Number(b.count > 1) ||
      a.file.localeCompare(b.file) ||
      a.count - b.count ||
      a.first - b.first,
  );
  build.outline.setLiveIns(
    entry,
    all.map((register) => ({ register })),
  );
}

/** Records it in the header, and gives the virtual register that stands for it. */
export function addInput(
  { build, fn }: Translation,
  name: string | undefined,
  location: ArgumentLocation,
  recipe?: RegisterRecipe,
): VirtualRegister {
  const register = location.register!;
  if (name) build.outline.editInfo({ arguments: { ...fn.info.arguments, [name]: location } });
  const known = fn.liveIns.find((each) => each.register === register)?.virtual;
  const virtual = known ?? build.register(recipe ?? classOfInput(register));
  if (!known) build.outline.setFunctionLiveIns([...fn.liveIns, { register, virtual }]);
  return virtual;
}

export class Inputs {
  readonly needed: ReadonlySet<string>;
  /** SGPRs are filled from the first, with no gaps. */
  nextSgpr = 0;

  constructor(private readonly translation: Translation) {
    this.needed = neededInputs(translation);
  }

  /** Gives it the next SGPRs, if it is needed. */
  addNext(name: string, count: number, recipe?: RegisterRecipe): VirtualRegister | undefined {
    if (!this.needed.has(name)) return undefined;
    const register = tuple('sgpr', this.nextSgpr, count);
    this.nextSgpr += count;
    return addInput(this.translation, name, { register }, recipe);
  }

  /** Of a kernel. Newer GPUs pack all three into one register. */
  addWorkItemIds(): void {
    const isPacked = this.translation.target.has('packed-tid') && this.needed.has('workItemIDY');
    DIMENSIONS.forEach((letter, dimension) => {
      if (!this.needed.has(`workItemID${letter}`)) return;
      const register = tuple('vgpr', isPacked ? 0 : dimension);
      const mask = isPacked ? (2 ** WORK_ITEM_ID_BITS - 1) << workItemIdShift(dimension) : undefined;
      addInput(
        this.translation,
        `workItemID${letter}`,
        { register, mask },
        { registerClass: classOfInput(register), type: S32 },
      );
    });
  }

  /** Of a kernel: those that follow what the runtime has asked for. */
  addSystemSgprs(): void {
    const { target } = this.translation;
    const groupIds = DIMENSIONS.map((letter) => `workGroupID${letter}`).filter((name) => this.needed.has(name));
    if (target.has('user-sgpr-init16-bug') && target.waveSize === 32) {
      while (this.nextSgpr + groupIds.length < FEWEST_FILLED_SGPRS)
        addInput(this.translation, undefined, { register: tuple('sgpr', this.nextSgpr++) });
    }
    if (!target.has('architected-sgprs')) for (const name of groupIds) this.addNext(name, 1);
    this.addNext('privateSegmentWaveByteOffset', 1);
  }
}
