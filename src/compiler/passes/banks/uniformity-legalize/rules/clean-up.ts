// Removing the round trips that instructions, each legalized alone, leave between them.
import type { Instruction } from '../../../../mir/instruction.ts';
import { producer, producerThroughCopies } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S1, S32, S64 } from '../../../../mir/types.ts';
import { on } from '../../../../lowering/banked.ts';
import type { Builder } from '../../../../rewrite/builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { ruleMakers } from '../../../../rewrite/rule-makers.ts';
import type { Rule, RuleContext } from '../../../../rewrite/rule.ts';
import { isTriviallyDead } from '../../../../target/instruction-traits.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import { READ_ANY_LANE } from '../operands.ts';

const { rule } = ruleMakers<RuleContext>();

const MERGES = ['G_MERGE_VALUES', 'G_BUILD_VECTOR', 'G_CONCAT_VECTORS'];

function eraseWithInputs(build: Builder, root: Instruction): void {
  const pending = [root];
  for (let instruction = pending.pop(); instruction; instruction = pending.pop()) {
    if (instruction.isErased || (instruction !== root && !isTriviallyDead(instruction))) continue;
    pending.push(...instruction.sources.flatMap(({ definition }) => definition ?? []));
    build.erase(instruction);
  }
}

function mergeOf(register: Register): Instruction | undefined {
  return MERGES.map((opcode) => producerThroughCopies(register, opcode)).find(Boolean);
}

function inputOf(register: Register | undefined, opcode: string): Register | undefined {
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

function matchRoundTrip(copy: Instruction): RoundTrip | undefined {
  const [result, source] = [copy.register(0), copy.register(1)];
  if ((result.isVirtual ? result.bank : result.file) !== 'vgpr' || !source.bank) return undefined;
  const scalar = inputOf(source, 'G_BITCAST') ?? source;
  const origins = vectorOrigins(scalar);
  return origins && { origins, scalar };
}

function resizeDirectly(build: Builder, root: Instruction, wide: Register): void {
  const scalar = on(build, 'sgpr');
  const result = root.virtual(0);
  if (result.type === wide.type) build.replaceUses(result, wide);
  else if (result.type === S32 && wide.type === S64) build.replaceUses(result, scalar.unmerge(wide, S32)[0]);
  else if (result.type === S64 && wide.type === S32) scalar.merge(result, [wide, scalar.value('G_IMPLICIT_DEF', S32)]);
  else if (result.bits + wide.bits === 48) scalar.resize('G_ANYEXT', result, wide);
  else throw new NotModelled(`an extension to ${result.type} of a boolean cut from ${wide.type}`);
}

export const cleanUpRules: Rule[] = [
  rule({
    id: 'bank-legalize.clean.round-trip',
    opcodes: ['COPY'],
    shape: 'a copy to VGPRs of a value that was read from VGPRs',
    match: matchRoundTrip,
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
  rule({
    id: 'bank-legalize.clean.lane-mask',
    opcodes: ['COPY'],
    shape: 'a copy of a scalar boolean to a lane mask',
    match: (copy) => (bankOf(copy.register(0)) === 'vcc' && copy.register(1).bank === 'sgpr' ? copy : undefined),
    emit(build, copy) {
      const scalar = on(build, 'sgpr');
      const word = inputOf(copy.register(1), 'G_TRUNC');
      if (!word) throw new NotModelled('a copy to a lane mask of a scalar boolean that is no truncation');
      build.value('G_AMDGPU_COPY_VCC_SCC', copy.register(0), scalar.value('G_AND', S32, word, scalar.constant(1)));
      eraseWithInputs(build, copy);
    },
    why: (copy) => `${copy.register(1)} is one boolean for the wave, so its low bit is spread over a lane mask.`,
  }),
  rule({
    id: 'bank-legalize.clean.boolean',
    opcodes: ['G_ANYEXT'],
    shape: 'an extension of a boolean that was truncated',
    match: (root) => (root.type(1) === S1 ? inputOf(root.register(1), 'G_TRUNC') : undefined),
    emit(build, wide, _context, root) {
      resizeDirectly(build, root, wide);
      eraseWithInputs(build, root);
    },
    why: (wide, _context, root) =>
      `${root.register(1)} is only the low bit of ${wide}, so that is used as it is, and no s1 is left in an SGPR.`,
  }),
];
