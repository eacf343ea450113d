// Accesses through a buffer descriptor that the program supplies.
import type { Instruction } from '../../../../mir/instruction.ts';
import { constantOf, directConstantOf, producer, producerThroughCopies } from '../../../../mir/look.ts';
import type { Register } from '../../../../mir/registers.ts';
import { S32, S64 } from '../../../../mir/types.ts';
import { onBank } from '../../../../rewrite/guards.ts';
import { holdsOffset, SCALAR_LITERAL_OFFSET, scalarOffsetField } from '../../../../target/memory-offsets.ts';
import { isAvailable } from '../../../../target/opcodes.ts';
import { physicalRegister } from '../../../../target/physical-registers.ts';
import { registerClass } from '../../../../target/register-classes.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { sideBySide } from '../../builder.ts';
import type { NamedSources, SelectBuilder } from '../../builder.ts';
import { rule } from '../../context.ts';
import type { SelectContext, SelectRule } from '../../context.ts';
import { vectorAtomicName } from './atomics.ts';

import { dwordsName, RETURNS_OLD_VALUE } from './vector-access.ts';

const PREFIX = 'G_AMDGPU_BUFFER_';
const NARROW = ['LOAD_UBYTE', 'LOAD_SBYTE', 'LOAD_USHORT', 'LOAD_SSHORT', 'STORE_BYTE', 'STORE_SHORT'];
const INTEGER_ATOMICS = 'SWAP ADD SUB SMIN UMIN SMAX UMAX AND OR XOR INC DEC'
  .split(' ')
  .map((name) => `ATOMIC_${name}`);
const OTHERS = ['LOAD', 'STORE', 'LOAD_FORMAT', 'STORE_FORMAT', 'ATOMIC_FADD', 'ATOMIC_FMIN', 'ATOMIC_FMAX'];

interface BufferAccess {
  readonly opcode: string;
  readonly result?: Register;
  /** The index and the offset of each lane, where they are used. */
  readonly lanes: readonly Register[];
  readonly operands: NamedSources;
}

function operationName(root: Instruction, hasResult: boolean, target: Subtarget): string | undefined {
  const name = root.opcode.slice(PREFIX.length);
  const type = root.type(0);
  if (NARROW.includes(name)) return type === S32 ? name : undefined;
  if (type.bits % 32 || type.bits > 128 || (type.isScalar && type.bits > 64)) return undefined;
  if (INTEGER_ATOMICS.includes(name)) return type === S32 ? name : type === S64 ? `${name}_X2` : undefined;
  if (name.endsWith('FORMAT') && type.element !== S32) return undefined;
  if (name.startsWith('ATOMIC'))
    return vectorAtomicName({ operation: name.slice('ATOMIC_'.length), type, hasResult }, false, target);
  return `${name}_${name.endsWith('FORMAT') ? 'XYZW'.slice(0, type.bits / 32) : dwordsName(type.bits)}`;
}

/** The intrinsic's `aux` argument holds the cache policy and, above it, whether the buffer is swizzled. */
function cachePolicy(aux: bigint, { generation }: Subtarget): { cpol: bigint; swz: bigint } {
  return generation >= 12 ? { cpol: aux & 0x1fn, swz: (aux >> 6n) & 1n } : { cpol: aux & 0x17n, swz: (aux >> 3n) & 1n };
}

function bufferAccess(root: Instruction, { target }: SelectContext): BufferAccess | undefined {
  const isAtomic = root.opcode.includes('ATOMIC');
  const result = root.defCount && (!isAtomic || root.virtual(0).useCount) ? root.register(0) : undefined;
  const name = operationName(root, result !== undefined, target);
  const [srsrc, index, laneOffset, waveOffset] = root.sources.slice(-4);
  const vdata = root.sources.at(-5);
  const [offset, aux, usesIndex] = [3, 2, 1].map((fromEnd) => root.immediate(root.operands.length - fromEnd));
  const hasIndex = usesIndex !== 0n || constantOf(index) !== 0n;
  const hasOffset = constantOf(laneOffset) !== 0n;
  const mode = hasIndex ? (hasOffset ? 'BOTHEN' : 'IDXEN') : hasOffset ? 'OFFEN' : 'OFFSET';
  const isRestricted = target.has('restricted-soffset');
  const ending = isAtomic ? (result ? '_RTN' : '') : vdata ? '_exact' : '';
  const opcode = `BUFFER_${name}${isRestricted ? '_VBUFFER' : ''}_${mode}${ending}`;
  if (!name || !isAvailable(opcode.replace('_exact', ''), target)) return undefined;

  const { cpol, swz } = cachePolicy(aux, target);
  const soffset = isRestricted && directConstantOf(waveOffset) === 0n ? physicalRegister('sgpr_null') : waveOffset;
  const operands = {
    vdata,
    vdata_in: vdata,
    srsrc,
    soffset,
    offset,
    swz,
    cpol: isAtomic && result ? cpol | BigInt(RETURNS_OLD_VALUE) : cpol,
  };
  return { opcode, result, operands, lanes: [...(hasIndex ? [index] : []), ...(hasOffset ? [laneOffset] : [])] };
}

function laneAddress(build: SelectBuilder, lanes: readonly Register[]): Register | undefined {
  if (lanes.length < 2) return lanes[0];
  for (const part of lanes) build.constrain(part, registerClass('vgpr_32'));
  return build.regSequence(registerClass('vreg_64'), sideBySide(lanes)).register(0);
}

interface ScalarBufferOffset {
  readonly form: string;
  readonly soffset?: Register;
  readonly offset?: bigint;
}

function scalarBufferOffset(soffset: Register, target: Subtarget): ScalarBufferOffset {
  const field = scalarOffsetField(target, 'buffer');
  const signedConstant = directConstantOf(soffset);
  const constant = signedConstant === undefined ? undefined : BigInt.asUintN(32, signedConstant);
  if (constant !== undefined && holdsOffset(field, constant)) return { form: 'IMM', offset: constant / field.unit };
  if (constant !== undefined && target.has('sea-islands') && holdsOffset(SCALAR_LITERAL_OFFSET, constant)) {
    return { form: 'IMM_ci', offset: constant / SCALAR_LITERAL_OFFSET.unit };
  }
  if (target.generation < 9) return { form: 'SGPR', soffset };
  const sum = producerThroughCopies(soffset, 'G_ADD');
  const offset = sum?.has('nuw')
    ? directConstantOf(producer(sum.register(2), 'COPY')?.register(1) ?? sum.register(2))
    : undefined;
  return offset !== undefined && holdsOffset(field, offset)
    ? { form: 'SGPR_IMM', soffset: sum!.register(1), offset }
    : { form: 'SGPR_IMM', soffset };
}

export const bufferRules: readonly SelectRule[] = [
  rule({
    id: 'select.memory.buffer',
    opcodes: [...NARROW, ...INTEGER_ATOMICS, ...OTHERS].map((name) => PREFIX + name),
    shape: 'a size that this GPU can move through a buffer',
    match: bufferAccess,
    emit: (build, { opcode, result, lanes, operands }) =>
      build.machine(opcode, result ? [result] : [], { ...operands, vaddr: laneAddress(build, lanes) }),
    why: ({ lanes, opcode }) =>
      lanes.length
        ? `Each lane finds its place in the buffer by ${lanes.join(' and ')}, which the opcode ${opcode} announces.`
        : 'There is no index and the lanes have no offset of their own, so the address needs no VGPR.',
  }),
  rule({
    id: 'select.memory.buffer.scalar',
    opcodes: ['G_AMDGPU_S_BUFFER_LOAD'],
    shape: 'a size that this GPU can load into SGPRs',
    match(root, { target }) {
      const { bits, element } = root.type(0);
      const address = scalarBufferOffset(root.register(2), target);
      const opcode = `S_BUFFER_LOAD_${dwordsName(bits)}_${address.form}`;
      return element === S32 && isAvailable(opcode, target) ? { ...address, opcode } : undefined;
    },
    guards: [onBank(0, 'sgpr')],
    emit: (build, { opcode, soffset, offset }, { target }, root) =>
      build.machine(opcode, root.results, {
        sbase: root.register(1),
        soffset,
        offset,
        cpol: cachePolicy(root.immediate(3), target).cpol,
      }),
    why: ({ soffset }, _context, root) =>
      `The descriptor ${root.register(1)} and the offset are uniform, so one scalar load serves the wave, with the offset in ${soffset ?? 'the instruction'}.`,
  }),
];
