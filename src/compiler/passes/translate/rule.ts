import type { ConstantExpression } from '../../ir/constants.ts';
import type { IrInstruction } from '../../ir/instruction.ts';
import type { IrOpcode } from '../../ir/operation.ts';
import type { IrValue } from '../../ir/values.ts';
import { Flag } from '../../mir/instruction.ts';
import type { IntrinsicName } from '../../mir/names.ts';
import { printValue } from '../../syntax/ir/print/values.ts';
import type { Translation } from './context.ts';

/** The rules for arithmetic, casts, addresses and vectors serve constant expressions too. */
export type Operation = IrInstruction | ConstantExpression;

/** The first rule that is for an instruction, and takes it, translates it. */
export interface TranslationRule<Subject = IrInstruction> {
  readonly id: string;
  /** The rules of an intrinsic come before those of `call`. */
  readonly for: readonly (IrOpcode | IntrinsicName)[];
  takes?(subject: Subject, translation: Translation): boolean;
  emit(translation: Translation, subject: Subject): void;
  why(subject: Subject, translation: Translation): string;
}

export function inOrder<Subject = IrInstruction>(
  rules: readonly TranslationRule<NoInfer<Subject>>[],
): readonly TranslationRule<Subject>[] {
  return rules;
}

const LONGEST_NAME = 60;

/** For a reason. */
export function named(value: IrValue): string {
  const text = printValue(value);
  return text.length > LONGEST_NAME ? `a constant of type ${value.type.text}` : text;
}

/** A constant expression's flags are dropped. */
export function flagsOf(operation: Operation): number {
  if (operation.kind === 'expression') return 0;
  let flags = operation.attached('unpredictable') ? Flag.unpredictable : 0;
  for (const flag of operation.flags) flags |= (Flag as Record<string, number | undefined>)[flag] ?? 0;
  return operation.has('inbounds') ? flags | Flag.nusw : flags;
}
