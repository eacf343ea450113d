// What passes on MIR are told of a function's LLVM IR.
import type { Attributes } from '../../ir/attributes.ts';
import { partsOf } from '../../ir/constants.ts';
import type { IrDefinition } from '../../ir/definition.ts';
import type { IrGlobal } from '../../ir/global.ts';
import type { IrModule } from '../../ir/module.ts';
import { addressSpaceOf, VOID } from '../../ir/types.ts';
import type { IrValue as Operand, Local } from '../../ir/values.ts';
import type { IrFunction, IrValue } from '../../mir/function-info.ts';
import { freshNumbers } from './print/globals.ts';

/** The reader of MIR adds the globals that its body mentions. */
export type Facts = IrFunction & { readonly values: Map<string, IrValue> };

export function globalFacts(global: IrGlobal): IrValue {
  return {
    isInRegister: false,
    isMarkedUniform: false,
    kind: 'global',
    addressSpace: global.type.addressSpace,
    global,
  };
}

function flattened(attributes: Attributes): Map<string, string> {
  return new Map(
    [...attributes.all()].map(([key, value]) => [
      key.replace(/^"/, ''),
      typeof value === 'string' ? value : value.text,
    ]),
  );
}

/** Of a function that may have no body. */
export function symbolFacts(module: IrModule, symbol: IrGlobal): Facts {
  const { convention, attributes } = symbol.signature;
  return { callingConvention: convention, attributes: flattened(attributes), values: new Map(), module, symbol };
}

export function factsOf(definition: IrDefinition): Facts {
  const facts = symbolFacts(definition.module, definition.symbol);
  const { values } = facts;
  const numbers = freshNumbers(definition);
  const spell = (local: Local): string => `%ir.${numbers.get(local) ?? local.spelling.slice(1)}`;
  const noteGlobals = (operand: Operand): void => {
    if (operand.kind === 'global') values.set(operand.spelling, globalFacts(operand));
    else partsOf(operand).forEach(noteGlobals);
  };
  for (const argument of definition.arguments) {
    const isInRegister = definition.attributesOf(argument).has('inreg');
    values.set(spell(argument), {
      kind: 'argument',
      isMarkedUniform: false,
      addressSpace: addressSpaceOf(argument.type),
      isInRegister,
      local: argument,
    });
  }
  for (const instruction of definition.instructions) {
    instruction.operands.forEach(noteGlobals);
    if (instruction.type === VOID) continue;
    const isMarkedUniform = instruction.attached('amdgpu.uniform') !== undefined;
    values.set(spell(instruction), {
      kind: 'instruction',
      isInRegister: false,
      addressSpace: addressSpaceOf(instruction.type),
      isMarkedUniform,
      local: instruction,
    });
  }
  return facts;
}
