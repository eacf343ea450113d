// A kernel's arguments lie in memory that the host fills, so each becomes a load.
import { Attributes } from '../../ir/attributes.ts';
import type { IrDefinition } from '../../ir/definition.ts';
import { aggregateOf, integerConstant, poisonOf } from '../../ir/constants.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import { abiAlignment, allocationSize, bitsOf } from '../../ir/layout.ts';
import { EMPTY_NODE, MetadataNode, withAttached } from '../../ir/metadata.ts';
import { I32, I64, integerType, isAggregate, pointerType, vectorType } from '../../ir/types.ts';
import type { IntegerType, IrType } from '../../ir/types.ts';
import type { IrArgument, IrValue } from '../../ir/values.ts';
import { roundUp } from '../../mir/rounding.ts';
import { AddressSpace } from '../../mir/types.ts';
import type { Cursor } from '../../rewrite/ir-cursor.ts';
import { nameAfter } from '../../rewrite/ir-editor.ts';
import type { Editor } from './rules.ts';

const SEGMENT_ALIGNMENT = 16;
/** With no operating system in the triple, the grid's sizes come first. */
const BYTES_OF_GRID_SIZES = 36;

export function loadKernelArguments(editor: Editor): void {
  const { definition, target } = editor;
  if (definition.convention !== 'amdgpu_kernel') return;
  const start = target.os === 'unknown' ? BYTES_OF_GRID_SIZES : 0;
  let size = 0;
  const placed = definition.arguments.map((argument) => {
    const attributes = definition.attributesOf(argument);
    const type = attributes.type('byref') ?? argument.type;
    const stated = attributes.has('byref') ? attributes.number('align') : undefined;
    const offset = roundUp(size, stated ?? abiAlignment(type));
    size = offset + allocationSize(type);
    return { argument, offset: start + offset };
  });
  const wanted = placed.filter(({ argument }) => needsLoad(editor, argument));
  if (wanted.length === 0) return;

  const cursor = editor.before(definition.blocks[0].instructions.find((each) => !isFixedAlloca(each))!);
  const segment = editor.step(
    'prepare.kernel-segment',
    undefined,
    () => 'Nothing calls a kernel. The host writes its arguments to memory, and each wave starts with their address.',
    () => segmentAddress(cursor, roundUp(start + size, 4)),
  );
  for (const { argument, offset } of wanted) {
    const why = (): string => reasonFor(definition, argument, offset);
    editor.step('prepare.kernel-argument', undefined, why, () =>
      editor.replaceUses(argument, valueOf(cursor, argument, segment, offset)),
    );
  }
}

function isFixedAlloca({ opcode, operands }: IrInstruction): boolean {
  return opcode === 'alloca' && operands[0].kind === 'integer';
}

/** Translate loads the others. Until then they keep what a load could not say of them, such as `noalias`. */
function needsLoad({ definition, target }: Editor, argument: IrArgument): boolean {
  const attributes = definition.attributesOf(argument);
  if (argument.useCount === 0 || attributes.has('inreg')) return false;
  if (attributes.has('byref') || argument.type.kind !== 'pointer') return true;
  const space = argument.type.addressSpace;
  const isShared = space === AddressSpace.local || space === AddressSpace.region;
  return !attributes.has('noalias') && !(isShared && target.generation === 6);
}

function segmentAddress(cursor: Cursor, size: number): IrInstruction {
  const facts = new Attributes().with({ nonnull: '', align: `${SEGMENT_ALIGNMENT}`, dereferenceable: `${size}` });
  const type = pointerType(AddressSpace.constant);
  return cursor.intrinsic('llvm.amdgcn.kernarg.segment.ptr', [], type, [], 'kernarg.segment', size ? facts : undefined);
}

function isNarrow(type: IrType): boolean {
  return bitsOf(type) < 32 && !isAggregate(type);
}

function reasonFor(definition: IrDefinition, argument: IrArgument, offset: number): string {
  const place = `${argument} lies ${offset} bytes into the kernel’s arguments.`;
  if (definition.attributesOf(argument).has('byref'))
    return `${place} It is passed by reference, so it is that address.`;
  return isNarrow(argument.type)
    ? `${place} Scalar loads fetch whole dwords, so it is cut out of the dword that holds it.`
    : `${place} All lanes read the same unchanging memory, so one scalar load serves the wave.`;
}

function valueOf(cursor: Cursor, argument: IrArgument, segment: IrValue, offset: number): IrValue {
  const { type } = argument;
  const attributes = cursor.block.parent.attributesOf(argument);
  const name = nameAfter(argument, 'load');
  const addressOf = (bytes: number): IrValue =>
    bytes === 0 ? segment : cursor.offset(segment, bytes, nameAfter(argument, 'offset'));
  const load = (loaded: IrType, bytes: number, as: string): IrInstruction => {
    const made = cursor.load(loaded, addressOf(bytes), Math.min(SEGMENT_ALIGNMENT, bytes & -bytes || Infinity), as);
    made.metadata = withAttached(made.metadata, 'invariant.load', EMPTY_NODE);
    return made;
  };

  if (attributes.has('byref')) return cursor.cast('addrspacecast', addressOf(offset), type, name);
  if (isNarrow(type)) {
    const dword = load(I32, offset - (offset % 4), nameAfter(argument, 'dword'));
    const shifted = offset % 4 ? cursor.binary('lshr', dword, 8 * (offset % 4), nameAfter(argument, 'low')) : dword;
    return cursor.reinterpret(cursor.cast('trunc', shifted, integerType(bitsOf(type)), name), type, name);
  }
  if (type.kind === 'vector' && type.length === 3) {
    const padded = load(vectorType(4, type.element), offset, nameAfter(argument, 'padded'));
    const mask = aggregateOf(
      vectorType(3, I32),
      [0, 1, 2].map((index) => integerConstant(I32, index)),
    );
    return cursor.add({ opcode: 'shufflevector', type, operands: [padded, poisonOf(padded.type), mask] }, name);
  }
  const value = load(type, offset, name);
  value.metadata = [...value.metadata, ...factsOf(attributes, type)];
  return value;
}

/** What attributes said of the argument, metadata says of the load. */
function factsOf(attributes: Attributes, type: IrType): [string, MetadataNode][] {
  const node = (of: IntegerType, values: readonly string[]): MetadataNode =>
    new MetadataNode(values.map((value) => ({ kind: 'constant', value: integerConstant(of, BigInt(value)) })));
  if (type.kind === 'integer') {
    const bounds = /(-?\d+), (-?\d+)$/.exec(String(attributes.get('range')));
    return bounds && bounds[1] !== bounds[2] ? [['range', node(type, bounds.slice(1))]] : [];
  }
  const keys = type.kind === 'pointer' ? ['dereferenceable', 'align'].filter((key) => attributes.has(key)) : [];
  return keys.map((key) => [key, node(I64, [String(attributes.get(key))])]);
}
