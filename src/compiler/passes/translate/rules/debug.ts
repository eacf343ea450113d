// Debug records, which say where the source's variables are.
import { isUndefined } from '../../../ir/constants.ts';
import type { IrInstruction } from '../../../ir/instruction.ts';
import { MetadataNode } from '../../../ir/metadata.ts';
import { isConstant } from '../../../ir/values.ts';
import type { IrValue } from '../../../ir/values.ts';
import { integer, use } from '../../../mir/operands.ts';
import type { Operand } from '../../../mir/operands.ts';
import type { Register } from '../../../mir/registers.ts';
import type { Source } from '../../../rewrite/builder.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import { NO_REGISTER } from '../../../target/physical-registers.ts';
import type { Translation } from '../context.ts';
import { inOrder, named } from '../rule.ts';
import { frameIndex, isStaticAlloca, stackObjectOf } from '../stack.ts';

const VALUE_RECORDS = ['dbg_value', 'dbg_assign', 'dbg_declare_value'] as const;
const NOWHERE = use(NO_REGISTER);

const nodesOf = ({ details }: IrInstruction): MetadataNode[] => details.debug!.nodes as MetadataNode[];
const debugUse = (register: Register): Operand => use(register, { isDebug: true });

function variableOf(record: IrInstruction): string {
  const name = nodesOf(record)[0].field('name');
  return name?.kind === 'word' ? name.text : 'a variable of the source';
}

/** Undefined if it is gone, or is worked out from several. */
function valueOf({ operands: [value], details }: IrInstruction): IrValue | undefined {
  return details.debug!.isList || value.kind === 'metadata' ? undefined : value;
}

function startsWith(expression: MetadataNode, operation: string): boolean {
  const [first] = expression.items;
  return first?.kind === 'word' && first.text === operation;
}

/** `isAddress` says that the variable is in the memory that `place` points to. */
function emitValue(
  translation: Translation,
  record: IrInstruction,
  place: Source,
  isAddress: boolean,
  expression = nodesOf(record)[1],
): void {
  if (startsWith(expression, 'DW_OP_LLVM_entry_value')) throw new NotModelled('a debug record of an entry value');
  const nodes = [nodesOf(record)[0], expression].map((node): Operand => ({
    kind: 'opaque',
    text: translation.metadataText(node),
  }));
  translation.build.emit('DBG_VALUE', [], [place, isAddress ? 0 : NOWHERE, ...nodes]);
}

function constantPlace(value: IrValue | undefined): Source {
  const number = value?.kind === 'expression' && value.opcode === 'inttoptr' ? value.operands[0] : value;
  if (number?.kind === 'float') return { kind: 'float', format: number.type.format, pattern: number.pattern };
  if (number?.kind !== 'integer') return number?.kind === 'zero' && number.type.kind === 'pointer' ? 0 : NOWHERE;
  const { bits } = number.type;
  return bits > 64 ? integer(bits, number.value) : bits === 1 ? -number.value : number.value;
}

function recordInFrame(translation: Translation, record: IrInstruction): void {
  const object = stackObjectOf(translation, record.operands[0] as IrInstruction);
  const [variable, expression, location] = [...nodesOf(record), record.attached('dbg')!].map((node) =>
    translation.metadataText(node),
  );
  const carried = {
    'debug-info-variable': variable,
    'debug-info-expression': expression,
    'debug-info-location': location,
  };
  translation.build.outline.editStackObject(object.id, { carried });
}

export const DEBUG_RULES = inOrder([
  {
    id: 'translate.debug.label',
    for: ['dbg_label'],
    emit: (translation, record) =>
      void translation.build.emit(
        'DBG_LABEL',
        [],
        [{ kind: 'opaque', text: translation.metadataText(nodesOf(record)[0]) }],
      ),
    why: () => 'A DBG_LABEL tells a debugger where a label of the source is. It becomes no code.',
  },
  {
    id: 'translate.debug.declare.gone',
    for: ['dbg_declare'],
    takes: (record) => !valueOf(record) || isUndefined(valueOf(record)!),
    emit: () => undefined,
    why: (record) => `The memory of ${variableOf(record)} is gone, so there is nothing to record.`,
  },
  {
    id: 'translate.debug.declare.frame',
    for: ['dbg_declare'],
    takes: ({ operands }) => isStaticAlloca(operands[0]),
    emit: recordInFrame,
    why: (record) =>
      `${variableOf(record)} lives in ${named(record.operands[0])} throughout, so the header's entry for that object records it.`,
  },
  {
    id: 'translate.debug.declare',
    for: ['dbg_declare'],
    emit: (translation, record) =>
      emitValue(translation, record, debugUse(translation.registerOf(record.operands[0])), true),
    why: (record) =>
      `A DBG_VALUE tells a debugger that ${variableOf(record)} is in the memory at ${named(record.operands[0])}. It becomes no code.`,
  },
  {
    id: 'translate.debug.value.constant',
    for: VALUE_RECORDS,
    takes: (record) => !valueOf(record) || isConstant(valueOf(record)!),
    emit: (translation, record) => emitValue(translation, record, constantPlace(valueOf(record)), true),
    why: (record) =>
      constantPlace(valueOf(record)) === NOWHERE
        ? `A DBG_VALUE with no register tells a debugger that the value of ${variableOf(record)} is not known from here on.`
        : `A DBG_VALUE tells a debugger that ${variableOf(record)} is ${named(record.operands[0])} from here on. It becomes no code.`,
  },
  {
    id: 'translate.debug.value',
    for: VALUE_RECORDS,
    emit(translation, record) {
      const [[value], [, expression]] = [record.operands, nodesOf(record)];
      if (isStaticAlloca(value) && startsWith(expression, 'DW_OP_deref')) {
        const rest = Object.assign(new MetadataNode(expression.items.slice(1)), {
          specialization: expression.specialization,
        });
        return emitValue(translation, record, frameIndex(stackObjectOf(translation, value)), true, rest);
      }
      for (const register of translation.registersOf(value)) emitValue(translation, record, debugUse(register), false);
    },
    why: (record) =>
      `A DBG_VALUE tells a debugger that ${named(record.operands[0])} holds ${variableOf(record)} from here on. It becomes no code.`,
  },
]);
