import { NO_ATTRIBUTES, spellAttribute } from '../../../ir/attributes.ts';
import type { Attributes } from '../../../ir/attributes.ts';
import type { IrBlock } from '../../../ir/block.ts';
import type { IrInstruction } from '../../../ir/instruction.ts';
import type { Attachments } from '../../../ir/metadata.ts';
import { FLOAT_OPCODES, INTEGER_OPCODES, isCast } from '../../../ir/operation.ts';
import type { CallDetails, DebugDetails } from '../../../ir/operation.ts';
import { spellString } from '../../../ir/spelling.ts';
import { addressSpaceOf, I32, VOID } from '../../../ir/types.ts';
import type { IrValue } from '../../../ir/values.ts';
import { AS_WRITTEN, printFlags, printMask, printMetadata, printOperand, printOperands, printValue } from './values.ts';
import type { Naming } from './values.ts';

const STATES_ONE_TYPE: ReadonlySet<string> = new Set([...INTEGER_OPCODES, ...FLOAT_OPCODES, 'icmp', 'fcmp']);

/** Joins the pieces that are there. */
export function spaced(...pieces: readonly (string | false | 0 | undefined)[]): string {
  return pieces.filter(Boolean).join(' ');
}

export function printAttributes({ own, groups }: Attributes): string {
  const spelt = [...own].map(([key, value]) => spellAttribute(key, value));
  return spaced(...spelt, ...groups.map(({ number }) => `#${number}`));
}

export function printAttachments(attachments: Attachments, naming: Naming): string[] {
  return attachments.map(([kind, node]) => `!${kind} ${printMetadata(node, naming)}`);
}

export function printAddressSpace(space: number | undefined): string {
  return space ? `addrspace(${space})` : '';
}

/** On one line, and not indented. */
export function printInstruction(instruction: IrInstruction, naming = AS_WRITTEN): string {
  const { type, details, metadata } = instruction;
  if (details.debug) return printDebugRecord(instruction, details.debug, naming);
  const text = [printOperation(instruction, naming), ...printAttachments(metadata, naming)].join(', ');
  return type === VOID ? text : `${naming.local(instruction)} = ${text}`;
}

function printOperation(instruction: IrInstruction, naming: Naming): string {
  const { opcode, type, operands, blocks, flags, details } = instruction;
  if (details.template) return printTemplate(instruction, naming);
  if (details.call) return printCall(instruction, details.call, naming);
  const lead = opcode + printFlags(flags);
  const typed = (values = operands): string[] => printOperands(values, naming);
  const label = (block: IrBlock): string => `label ${naming.local(block)}`;
  const listed = (...items: readonly (string | number)[]): string => spaced(lead, items.join(', '));
  if (STATES_ONE_TYPE.has(opcode)) {
    return spaced(lead, details.predicate, `${printOperand(operands[0], naming)}, ${printValue(operands[1], naming)}`);
  }
  if (isCast(opcode)) return `${listed(...typed())} to ${type.text}`;
  switch (opcode) {
    case 'ret':
      return listed(typed()[0] ?? 'void');
    case 'br':
      return listed(...typed(), ...blocks.map(label));
    case 'switch': {
      const [condition, ...values] = typed();
      const cases = values.map((value, index) => `${value}, ${label(blocks[index + 1])}`);
      return `${listed(condition, label(blocks[0]))} [ ${spaced(...cases, ']')}`;
    }
    case 'phi': {
      const entries = operands.map(
        (value, index) => `[ ${printValue(value, naming)}, ${naming.local(blocks[index])} ]`,
      );
      return spaced(lead, type.text, entries.join(', '));
    }
    case 'getelementptr':
      return listed(details.elementType!.text, ...typed());
    case 'shufflevector':
      return listed(...typed(operands.slice(0, 2)), printMask(operands[2], naming));
    case 'alloca': {
      const isSingle = operands[0].kind === 'integer' && operands[0].type === I32 && operands[0].value === 1n;
      const last = [`align ${details.alignment}`, printAddressSpace(addressSpaceOf(type))].filter(Boolean);
      return listed(details.elementType!.text, ...(isSingle ? [] : typed()), ...last);
    }
    default:
      if (instruction.address || opcode === 'fence') return printAccess(instruction, naming);
      return listed(...typed(), ...(details.indices ?? []));
  }
}

function printAccess({ opcode, type, operands, flags, details }: IrInstruction, naming: Naming): string {
  const { update, syncScope, ordering, failureOrdering, alignment } = details;
  const text = spaced(
    opcode,
    ordering && (opcode === 'load' || opcode === 'store') && 'atomic',
    ...flags,
    update,
    [...(opcode === 'load' ? [type.text] : []), ...printOperands(operands, naming)].join(', '),
    syncScope && `syncscope(${spellString(syncScope)})`,
    ordering,
    failureOrdering,
  );
  return alignment ? `${text}, align ${alignment}` : text;
}

function printCall(instruction: IrInstruction, call: CallDetails, naming: Naming): string {
  const { opcode, operands, flags } = instruction;
  const values = instruction.arguments.map((value, index) =>
    spaced(
      value.type.text,
      printAttributes(call.argumentAttributes[index] ?? NO_ATTRIBUTES),
      printValue(value, naming),
    ),
  );
  if (call.tail === 'musttail' && instruction.block?.parent.type.isVariadic) values.push('...');
  let next = call.argumentCount;
  const bundles = call.bundles?.map(
    ({ tag, count }) =>
      `${spellString(tag)}(${printOperands(operands.slice(next, (next += count)), naming).join(', ')})`,
  );
  return spaced(
    call.tail,
    opcode + printFlags(flags),
    call.convention !== 'ccc' && call.convention,
    printAttributes(call.resultAttributes),
    printAddressSpace(addressSpaceOf(instruction.callee!.type)),
    (call.type.isVariadic ? call.type : call.type.result).text,
    `${printValue(instruction.callee!, naming)}(${values.join(', ')})`,
    printAttributes(call.attributes),
    bundles && `[ ${bundles.join(', ')} ]`,
  );
}

function printTemplate(instruction: IrInstruction, naming: Naming): string {
  const { opcode, operands, blocks, details } = instruction;
  let [operand, block] = [0, 0];
  const pieces = details.template!.map((piece) => {
    if (typeof piece === 'string') return piece;
    if (piece.slot === 'block') return `label ${naming.local(blocks[block++])}`;
    return (piece.slot === 'operand' ? printOperand : printValue)(operands[operand++], naming);
  });
  const lead = details.call ? printCall(instruction, details.call, naming) : opcode;
  return pieces.reduce((text, piece) => (piece === ',' ? text + piece : `${text} ${piece}`), lead);
}

function printDebugRecord(record: IrInstruction, { valueCount, isList, nodes }: DebugDetails, naming: Naming): string {
  const spell = (value: IrValue): string => (value.kind === 'metadata' ? printValue : printOperand)(value, naming);
  const values = record.operands.map(spell);
  const location = record.attached('dbg');
  const items = [...nodes, ...(location ? [location] : [])].map((node) => printMetadata(node, naming));
  if (record.opcode === 'dbg_assign') items.splice(3, 0, values[valueCount]);
  if (isList) items.unshift(`!DIArgList(${values.slice(0, valueCount).join(', ')})`);
  else if (valueCount > 0) items.unshift(values[0]);
  return `#${record.opcode}(${items.join(', ')})`;
}
