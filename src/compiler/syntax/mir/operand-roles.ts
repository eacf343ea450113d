/** Whether an immediate in this position stands for a sub-register index. */
export function isSubRegisterPosition(opcode: string, index: number): boolean {
  if (opcode === 'REG_SEQUENCE') return index > 1 && index % 2 === 0;
  if (opcode === 'EXTRACT_SUBREG') return index === 2;
  return index === 3 && (opcode === 'INSERT_SUBREG' || opcode === 'SUBREG_TO_REG');
}

export function isInlineAssembly(opcode: string): boolean {
  return opcode === 'INLINEASM' || opcode === 'INLINEASM_BR';
}
