// The generated facts about each register class. register-classes.ts answers questions with them.
import type { PhysicalRegister, RegisterClass, SubRegisterIndex } from '../mir/registers.ts';
import { interned, lazy, memoized, runningSums, words } from './decode.ts';
import { byIndex, classes, links, members, spellings } from './generated/classes.ts';
import { findPhysicalRegister, halfOf, tuple } from './physical-registers.ts';

const names: readonly string[] = spellings.map((spelling) => spelling.toLowerCase());

/** Evenly spaced tuples of one width. */
interface Run {
  readonly file: string;
  readonly count: number;
  readonly half: PhysicalRegister['half'];
  readonly first: number;
  readonly stride: number;
  readonly length: number;
}

const linkColumns = lazy(() => links.map(runningSums));

function readRun(text: string): Run[] {
  if (!text.includes(':')) {
    const special = findPhysicalRegister(text);
    return special ? [{ ...special, half: special.half, stride: 1, length: 1 }] : [];
  }
  const [file, count, half, ...numbers] = text.split(':');
  const [first, stride, length] = numbers.map(Number);
  return [{ file, count: Number(count), half: (half || undefined) as Run['half'], first, stride, length }];
}

/** A row of `byIndex` lists where the answer changes, by width and then offset, both in units of 16 bits. */
const changesOf = memoized((row: number) => words(byIndex[row]).map((entry) => entry.split(':')));

export class ClassFacts implements RegisterClass {
  readonly name: string;
  readonly bits: number;
  readonly file: RegisterClass['file'];
  readonly isAllocatable: boolean;
  /** One of the classes that LLVM gives as the class of a physical register. */
  readonly isBase: boolean;
  readonly #subclassDistances: string;
  #subclasses: ReadonlySet<ClassFacts> | undefined;
  /** Null stands for none, so that it is remembered too. */
  readonly #common = new Map<number, ClassFacts | null>();
  readonly #withPart = new Map<number, ClassFacts | null>();
  #runs: readonly Run[] | undefined;
  #members: readonly PhysicalRegister[] | undefined;

  /** LLVM numbers classes so that each comes before its subclasses. */
  constructor(readonly id: number) {
    const [bits, file, isAllocatable, isBase, subclassDistances] = classes[id].split(',');
    this.name = names[id];
    this.bits = Number(bits);
    this.file = interned(file) as RegisterClass['file'];
    this.isAllocatable = isAllocatable === '1';
    this.isBase = isBase === '1';
    this.#subclassDistances = subclassDistances;
  }

  /** Itself among them, and the larger ones first. */
  get subclasses(): ReadonlySet<ClassFacts> {
    return (this.#subclasses ??= new Set(
      [0, ...runningSums(this.#subclassDistances)].map((step) => classById(this.id + step)),
    ));
  }

  private get runs(): readonly Run[] {
    return (this.#runs ??= words(members[linkColumns()[0][this.id]]).flatMap(readRun));
  }

  get members(): readonly PhysicalRegister[] {
    return (this.#members ??= this.runs.flatMap(({ file, count, half, first, stride, length }) =>
      Array.from({ length }, (_, step) => {
        const whole = tuple(file, first + step * stride, count);
        return half ? halfOf(whole, half) : whole;
      }),
    ));
  }

  contains({ file, count, half, first }: PhysicalRegister): boolean {
    return this.runs.some((run) => {
      if (run.file !== file || run.count !== count || run.half !== half) return false;
      const step = (first - run.first) / run.stride;
      return Number.isInteger(step) && step >= 0 && step < run.length;
    });
  }

  /** The largest subclass that is one of `other`'s too. */
  subclassWithin(other: ClassFacts): ClassFacts | undefined {
    let found = this.#common.get(other.id);
    if (found === undefined) this.#common.set(other.id, (found = this.firstShared(other)));
    return found ?? undefined;
  }

  private firstShared(other: ClassFacts): ClassFacts | null {
    for (const subclass of this.subclasses) if (other.subclasses.has(subclass)) return subclass;
    return null;
  }

  subclassWith(index: SubRegisterIndex): ClassFacts | undefined {
    let found = this.#withPart.get(index.number);
    if (found === undefined)
      this.#withPart.set(index.number, (found = this.lookUp(linkColumns()[1][this.id], index) ?? null));
    return found ?? undefined;
  }

  classOfPart(index: SubRegisterIndex): ClassFacts | undefined {
    return this.lookUp(linkColumns()[2][this.id], index);
  }

  private lookUp(row: number, { bits, offset }: SubRegisterIndex): ClassFacts | undefined {
    const change = changesOf(row).findLast(([width, start]) => (16 * +width - bits || 16 * +start - offset) <= 0);
    if (!change || change[2] === '-1') return undefined;
    return change[2] ? classById(Number(change[2])) : this;
  }

  toString(): string {
    return this.name;
  }
}

const classById = memoized((id: number) => new ClassFacts(id));
const idsByName = lazy(() => new Map(names.map((name, id) => [name, id])));

export const allClasses = lazy(() => names.map((_, id) => classById(id)));

export const REGISTER_CLASS_NAMES = names;
/** As LLVM's sources and the comments in inline assembly spell them: `SReg_64_XEXEC`. By id. */
export const REGISTER_CLASS_SPELLINGS = spellings;

export function findRegisterClass(name: string): RegisterClass | undefined {
  const id = idsByName().get(name);
  return id === undefined ? undefined : classById(id);
}

export function registerClass(name: string): RegisterClass {
  const found = findRegisterClass(name);
  if (!found) throw new RangeError(`There is no register class ${name}.`);
  return found;
}
