import type { Subtarget } from '../target/subtarget.ts';
import { shellWord } from './shell-word.ts';

/** What to do with LLVM IR that our translator does not take. */
export function translationAdvice(triple: string, target: Subtarget): string {
  const command = `llc ${shellWord(`-mtriple=${triple}`)} -mcpu=${target.name} -global-isel -stop-after=irtranslator FILE.ll -o -`;
  return `To get MIR that can go on from there, run: ${command}`;
}
