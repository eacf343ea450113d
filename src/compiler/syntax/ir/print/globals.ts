import { NO_ATTRIBUTES } from '../../../ir/attributes.ts';
import type { IrDefinition } from '../../../ir/definition.ts';
import type { IrGlobal } from '../../../ir/global.ts';
import type { FunctionType } from '../../../ir/types.ts';
import type { Local } from '../../../ir/values.ts';
import { printAddressSpace, printAttachments, printAttributes, printInstruction, spaced } from './instructions.ts';
import { AS_WRITTEN, printOperand, printValue } from './values.ts';
import type { Naming } from './values.ts';

/** The numbers that llc gives to what has no name: from 0, with no gaps. */
export function freshNumbers(definition: IrDefinition): Map<Local, number> {
  const unnamed = definition.locals.filter((local) => local.isNumbered);
  return new Map(unnamed.map((local, number) => [local, number]));
}

/** A whole function, with fresh numbers. */
export function printDefinition(definition: IrDefinition, outer = AS_WRITTEN): string {
  const numbers = freshNumbers(definition);
  const local = (each: Local): string => (numbers.has(each) ? `%${numbers.get(each)}` : each.spelling);
  const naming = { ...outer, local };
  const blocks = definition.blocks.map((block, index) => {
    const lines = block.instructions.map(
      (each) => `${each.isDebug ? '    ' : '  '}${printInstruction(each, naming)}\n`,
    );
    return (index === 0 && block.isNumbered ? '' : `${local(block).slice(1)}:\n`) + lines.join('');
  });
  return `${printHeader(definition, naming)}\n${blocks.join('\n')}}`;
}

/** From `define` to `{`. */
export function printHeader({ symbol, arguments: values }: IrDefinition, naming = AS_WRITTEN): string {
  const signature = printSignature(symbol, naming, values.map(naming.local));
  return spaced('define', signature, ...printAttachments(symbol.metadata, naming), '{');
}

/** A function is printed as a declaration. */
export function printGlobal(global: IrGlobal, naming = AS_WRITTEN): string {
  const { role, linkage, initializer, valueType } = global;
  const attachments = printAttachments(global.metadata, naming);
  if (role === 'function') return spaced('declare', ...attachments, printSignature(global, naming));
  const lead = spaced(global.spelling, '=', (linkage !== 'external' || !initializer) && linkage, ...global.marks);
  const rest = [...printClauses(global, naming), ...attachments];
  if (role !== 'variable') {
    // LLVM takes no type before an expression here.
    const target = (initializer!.kind === 'expression' ? printValue : printOperand)(initializer!, naming);
    return [`${lead} ${role} ${valueType.text}`, target, ...rest].join(', ');
  }
  const variable = spaced(
    lead,
    printAddressSpace(global.type.addressSpace),
    global.isExternallyInitialized && 'externally_initialized',
    global.isConstant ? 'constant' : 'global',
    initializer ? printOperand(initializer, naming) : valueType.text,
  );
  return spaced([variable, ...rest].join(', '), printAttributes(global.signature.attributes));
}

function printSignature(global: IrGlobal, naming: Naming, names: readonly string[] = []): string {
  const { convention, attributes, resultAttributes, argumentAttributes } = global.signature;
  const { result, parameters, isVariadic } = global.valueType as FunctionType;
  const items = parameters.map((type, index) =>
    spaced(type.text, printAttributes(argumentAttributes[index] ?? NO_ATTRIBUTES), names[index]),
  );
  const isLate = (mark: string): boolean => mark.endsWith('unnamed_addr');
  return spaced(
    global.linkage !== 'external' && global.linkage,
    ...global.marks.filter((mark) => !isLate(mark)),
    convention !== 'ccc' && convention,
    printAttributes(resultAttributes),
    result.text,
    `${global.spelling}(${[...items, ...(isVariadic ? ['...'] : [])].join(', ')})`,
    ...global.marks.filter(isLate),
    printAddressSpace(global.type.addressSpace),
    printAttributes(attributes),
    ...printClauses(global, naming),
  );
}

/** The alignment comes after the section and the comdat, and before the rest. */
function printClauses({ clauses, alignment }: IrGlobal, naming: Naming): string[] {
  const texts = clauses.map(([text, value]) => spaced(text, value && printOperand(value, naming)));
  const place = clauses.findLastIndex(([text]) => /^(?:section|partition|comdat)/.test(text)) + 1;
  return alignment ? texts.toSpliced(place, 0, `align ${alignment}`) : texts;
}
