// Removing the round trips that instructions, each legalized alone, leave between them.
import { eraseWithInputs } from '../../../../lowering/dead-code.ts';
import { MERGES } from '../../../../lowering/opcode-groups.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { producer, producerThroughCopies } from '../../../../mir/look.ts';
import type { GenericOpcode } from '../../../../mir/names.ts';
import type { Register, VirtualRegister } from '../../../../mir/registers.ts';
import { S1, S32, S64 } from '../../../../mir/types.ts';
import { on } from '../../../../lowering/banked.ts';
import type { LowLevelType } from '../../../../mir/types.ts';
import type { Builder } from '../../../../rewrite/builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { guard } from '../../../../rewrite/guards.ts';
import { allOf, ofType, registerThat, tree } from '../../../../rewrite/patterns.ts';
import { ruleMakers } from '../../../../rewrite/rule-makers.ts';
import type { Guard, Rule, RuleContext } from '../../../../rewrite/rule.ts';
import { READ_ANY_LANE } from '../operands.ts';

const { rule, patternRule } = ruleMakers<RuleContext>();

function mergeOf(register: Register): Instruction | undefined {
  return MERGES.map((opcode) => producerThroughCopies(register, opcode)).find(Boolean);
}

function inputOf(register: Register | undefined, opcode: GenericOpcode): Register | undefined {
  return register && producer(register, opcode)?.register(1);
}

const laneRead = (register: Register | undefined): Register | undefined => inputOf(register, READ_ANY_LANE);

/** The VGPR value from which `scalar` was read, or the several from which its parts were. */
function vectorOrigins(scalar: Register): Register[] | undefined {
  const direct =
    laneRead(scalar) ??
    laneRead(inputOf(inputOf(scalar, 'G_ANYEXT'), 'G_TRUNC')) ??
    inputOf(laneRead(inputOf(scalar, 'G_TRUNC')), 'G_ANYEXT');
  if (direct) return [direct];

  const parts = mergeOf(scalar)?.sources.map(laneRead);
  if (parts) {
    if (!parts.every((part) => part !== undefined)) return undefined;
    const split = producerThroughCopies(parts[0], 'G_UNMERGE_VALUES');
    const isWhole = split?.defCount === parts.length && split.results.every((part, index) => part === parts[index]);
    return isWhole ? split.sources : parts;
  }
  const split = producer(scalar, 'G_UNMERGE_VALUES');
  const sources = split && mergeOf(split.sources[0])?.sources;
  if (!sources || sources.length !== split.defCount) return undefined;
  const part = sources[split.results.indexOf(scalar)];
  const origin = part.type === scalar.type ? laneRead(part) : undefined;
  return origin && [origin];
}

interface RoundTrip {
  readonly origins: readonly Register[];
  /** What the origins stand for: the copy's source, or what that was cast from. */
  readonly scalar: Register;
}

function entersVgprs(copy: Instruction): boolean {
  const result = copy.register(0);
  return (result.isVirtual ? result.bank : result.file) === 'vgpr' && copy.register(1).bank !== undefined;
}

function matchRoundTrip(copy: Instruction): RoundTrip | undefined {
  if (!entersVgprs(copy)) return undefined;
  const source = copy.register(1);
  const scalar = inputOf(source, 'G_BITCAST') ?? source;
  const origins = vectorOrigins(scalar);
  return origins && { origins, scalar };
}

interface CutBoolean {
  readonly result: Register;
  readonly wide: Register;
}

function goes(from: LowLevelType, to: LowLevelType): Guard<CutBoolean> {
  return guard(
    ({ wide, result }) => wide.type === from && result.type === to,
    ({ wide, result }) => `This goes from ${wide.type} to ${result.type}; this form goes from ${from} to ${to}.`,
  );
}

const keepsType = guard<CutBoolean>(
  ({ wide, result }) => wide.type === result.type,
  ({ wide, result }) => `${wide} is ${wide.type}, but ${result} is ${result.type}.`,
);

/** `how` completes "… is only the low bit of %1, so …". */
function skipBoolean(
  name: string,
  guards: readonly Guard<CutBoolean>[],
  how: string,
  replace: (build: Builder, result: VirtualRegister, wide: Register) => void,
): Rule {
  return patternRule({
    id: `bank-legalize.clean.boolean.${name}`,
    pattern: tree('G_ANYEXT', allOf(ofType('bit', S1), tree('G_TRUNC', 'wide'))),
    guards,
    emit(build, { root, wide }) {
      replace(build, root.virtual(0), wide);
      eraseWithInputs(build, root);
    },
    why: ({ bit, wide }) => `${bit} is only the low bit of ${wide}, so ${how}, and no s1 is left in an SGPR.`,
  });
}

export const cleanUpRules: Rule[] = [
  rule({
    id: 'bank-legalize.clean.round-trip',
    opcodes: ['COPY'],
    shape: 'a copy to VGPRs of a value that was read from VGPRs',
    match: matchRoundTrip,
    mismatch: (copy) =>
      entersVgprs(copy) ? `${copy.register(1)} was not read from them` : `this is no copy from a bank into VGPRs`,
    emit(build, { origins, scalar }, _context, copy) {
      const vector = on(build, 'vgpr');
      const result = copy.register(0);
      const origin = origins.length > 1 ? vector.merge(scalar.type!, origins) : origins[0];
      const value = scalar === copy.register(1) ? origin : vector.value('G_BITCAST', copy.type(1), origin);
      if (result.isVirtual) build.replaceUses(result, value);
      else build.value('COPY', result, value);
      eraseWithInputs(build, copy);
    },
    why: ({ origins }, _context, copy) =>
      origins.length > 1
        ? `The parts of ${copy.register(1)} were read out of ${origins.join(', ')}, so they are joined in VGPRs instead.`
        : `${copy.register(1)} was read out of ${origins[0]}, which is in VGPRs already, so that is used instead.`,
  }),
  patternRule({
    id: 'bank-legalize.clean.lane-mask',
    pattern: tree(
      'COPY',
      registerThat('bit', 'on sgpr', ({ bank }) => bank === 'sgpr'),
    ),
    on: ['vcc'],
    emit(build, { root, result, bit }) {
      const scalar = on(build, 'sgpr');
      const word = inputOf(bit, 'G_TRUNC');
      if (!word) throw new NotModelled('a copy to a lane mask of a scalar boolean that is no truncation');
      build.value('G_AMDGPU_COPY_VCC_SCC', result, scalar.value('G_AND', S32, word, scalar.constant(1)));
      eraseWithInputs(build, root);
    },
    why: ({ bit }) => `${bit} is one boolean for the wave, so its low bit is spread over a lane mask.`,
  }),
  skipBoolean('same', [keepsType], 'that is used as it is', (build, result, wide) => build.replaceUses(result, wide)),
  skipBoolean('low-half', [goes(S64, S32)], 'the low half of that is used', (build, result, wide) =>
    build.replaceUses(result, on(build, 'sgpr').unmerge(wide, S32)[0]),
  ),
  skipBoolean('pad', [goes(S32, S64)], 'that is given an undefined high half', (build, result, wide) =>
    on(build, 'sgpr').merge(result, [wide, on(build, 'sgpr').value('G_IMPLICIT_DEF', S32)]),
  ),
  skipBoolean('resize', [], 'that is resized directly', (build, result, wide) => {
    if (result.bits + wide.bits !== 48)
      throw new NotModelled(`an extension to ${result.type} of a boolean cut from ${wide.type}`);
    on(build, 'sgpr').resize('G_ANYEXT', result, wide);
  }),
];
