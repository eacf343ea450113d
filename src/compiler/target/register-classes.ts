import type { Bank, PhysicalRegister, Register, RegisterClass, SubRegisterIndex } from '../mir/registers.ts';
import { S1 } from '../mir/types.ts';
import type { LowLevelType } from '../mir/types.ts';
import { allClasses, findRegisterClass, registerClass } from './class-table.ts';
import type { ClassFacts } from './class-table.ts';
import { memoized } from './decode.ts';
import { isRetiredTuple, subRegisterOf } from './physical-registers.ts';
import type { Subtarget } from './subtarget.ts';

export { findRegisterClass, REGISTER_CLASS_NAMES, registerClass } from './class-table.ts';

/** Every class is made by class-table.ts. */
const facts = (registerClass: RegisterClass): ClassFacts => registerClass as ClassFacts;

function firstSubclass(parent: RegisterClass, test: (subclass: ClassFacts) => boolean): RegisterClass | undefined {
  for (const subclass of facts(parent).subclasses) if (test(subclass)) return subclass;
  return undefined;
}

/** True of a class and itself. */
export function isSubclass(subclass: RegisterClass, parent: RegisterClass): boolean {
  return facts(parent).subclasses.has(facts(subclass));
}

/** The largest class within both. */
export function commonSubclass(a: RegisterClass, b: RegisterClass): RegisterClass | undefined {
  return a === b ? a : facts(a).subclassWithin(facts(b));
}

export function classContains(registerClass: RegisterClass, register: PhysicalRegister): boolean {
  return facts(registerClass).contains(register);
}

/** Numbered registers come first, from the lowest. They may be more than a given GPU has. */
export function membersOf(registerClass: RegisterClass): readonly PhysicalRegister[] {
  return facts(registerClass).members;
}

/** The class itself or its largest subclass that a virtual register may have. */
export function allocatableClass(registerClass: RegisterClass): RegisterClass | undefined {
  return registerClass.isAllocatable ? registerClass : allocatableSubclass(registerClass);
}

const allocatableSubclass = memoized((parent: RegisterClass) => firstSubclass(parent, (each) => each.isAllocatable));

/** The largest subclass whose every register has this part. */
export function subclassWithSubRegister(
  parent: RegisterClass,
  index: SubRegisterIndex | undefined,
): RegisterClass | undefined {
  return index ? facts(parent).subclassWith(index) : parent;
}

/** The class that holds this part of each of the class's registers. */
export function subRegisterClass(
  parent: RegisterClass,
  index: SubRegisterIndex | undefined,
): RegisterClass | undefined {
  return index ? facts(parent).classOfPart(index) : parent;
}

const matchingClasses = new Map<string, RegisterClass | undefined>();

/** The largest subclass of `parent` whose part `index` always lies in `partClass`. */
export function matchingSuperClass(
  parent: RegisterClass,
  partClass: RegisterClass,
  index: SubRegisterIndex,
): RegisterClass | undefined {
  const key = `${facts(parent).id} ${facts(partClass).id} ${index.number}`;
  if (!matchingClasses.has(key)) {
    const hasPart = (member: PhysicalRegister): boolean => {
      const part = subRegisterOf(member, index);
      return part !== undefined && classContains(partClass, part);
    };
    matchingClasses.set(
      key,
      firstSubclass(parent, ({ members }) => members.length > 0 && members.every(hasPart)),
    );
  }
  return matchingClasses.get(key);
}

function classesWith(register: PhysicalRegister): ClassFacts[] {
  if (isRetiredTuple(register)) return [facts(registerClass('sreg_96')), facts(registerClass('sgpr_96'))];
  return allClasses().filter((each) => (each.bits === register.bits || each.bits === 1) && each.contains(register));
}

/** The plain class of the register's file and size, such as `sreg_64`, or `vreg_64_align2` for an even pair. */
export const baseClassOf = memoized((register: PhysicalRegister): RegisterClass | undefined => {
  const bases = classesWith(register).filter((each) => each.isBase);
  return bases.find(({ name }) => /_(align2|lo128)$/.test(name)) ?? bases[0];
});

const SREG_32 = registerClass('sreg_32');
const VGPR_32 = registerClass('vgpr_32');

const tuplesNamed = (prefix: string, suffix = ''): ((bits: number) => RegisterClass | undefined) =>
  memoized((bits: number) => findRegisterClass(`${prefix}_${bits}${suffix}`));

const sgprTuple = tuplesNamed('sgpr');
const VECTOR_TUPLES = {
  vgpr: { any: tuplesNamed('vreg'), aligned: tuplesNamed('vreg', '_align2') },
  agpr: { any: tuplesNamed('areg'), aligned: tuplesNamed('areg', '_align2') },
};

/** Undefined for a size that no tuple has, here and in the functions below. */
function sgprClassFor(bits: number): RegisterClass | undefined {
  if (bits === 16 || bits === 32) return SREG_32;
  return bits === 64 ? registerClass('sreg_64') : sgprTuple(bits);
}

function tupleClass(file: 'vgpr' | 'agpr', bits: number, target: Subtarget): RegisterClass | undefined {
  const { any, aligned } = VECTOR_TUPLES[file];
  return target.needsAlignedVgprs ? aligned(bits) : any(bits);
}

export function vgprClassFor(bits: number, target: Subtarget): RegisterClass | undefined {
  if (bits === 1) return registerClass('vreg_1');
  if (bits === 16) return registerClass('vgpr_16');
  return bits === 32 ? VGPR_32 : tupleClass('vgpr', bits, target);
}

function agprClassFor(bits: number, target: Subtarget): RegisterClass | undefined {
  if (bits === 16) return registerClass('agpr_lo16');
  return bits === 32 ? registerClass('agpr_32') : tupleClass('agpr', bits, target);
}

/** The class that selection gives a value of this size on this bank. */
export function classOnBank(bank: Bank, bits: number, target: Subtarget): RegisterClass | undefined {
  switch (bank) {
    case 'vcc':
      return target.laneMaskClass;
    case 'sgpr':
      return sgprClassFor(Math.max(32, bits));
    case 'agpr':
      return agprClassFor(Math.max(32, bits), target);
    case 'vgpr':
      return vgprClassFor(Math.max(target.usesRealTrue16 ? 16 : 32, bits), target);
  }
}

/** An s1 in a scalar class is a lane mask. */
export function bankOfClass({ file }: RegisterClass, type: LowLevelType | undefined): Bank {
  if (file === 'sgpr') return type === S1 ? 'vcc' : 'sgpr';
  return file === 'agpr' ? 'agpr' : 'vgpr';
}

/** From its bank, its class or its file. Undefined for a virtual register with neither bank nor class. */
export function bankOf(register: Register): Bank | undefined {
  if (!register.isVirtual) return register.file === 'vgpr' || register.file === 'agpr' ? register.file : 'sgpr';
  return register.registerClass ? bankOfClass(register.registerClass, register.type) : register.bank;
}
