import { Block } from './block.ts';
import { MachineFunction } from './function.ts';
import { Instruction } from './instruction.ts';
import { isRegisterOperand, withRegister } from './operands.ts';
import type { Operand } from './operands.ts';

/** A deep copy with the same ids and the same order of users, so that a pass does the same to both. */
export function cloneFunction(source: MachineFunction): MachineFunction {
  const copy = new MachineFunction(source.name);
  const { hints, frame, info, ir, header, span, nextInstructionId, nextBlockNumber } = source;
  Object.assign(copy, { hints, frame, info, ir, header, span, nextInstructionId, nextBlockNumber });
  copy.nextLlcBlockNumber = source.nextLlcBlockNumber;
  copy.rarities = source.rarities;
  copy.properties = { ...source.properties };

  for (const register of source.registers) copy.createRegister(register.label);
  copy.liveIns = source.liveIns.map(({ register, virtual }) => ({
    register,
    virtual: virtual && copy.registers[virtual.id],
  }));

  const blocks = new Map(source.blocks.map((block) => [block, new Block(copy, block.number, block.llcNumber)]));
  copy.blocks = [...blocks.values()];
  const copyOperand = (operand: Operand): Operand => {
    if (isRegisterOperand(operand))
      return operand.register.isVirtual ? withRegister(operand, copy.registers[operand.register.id]) : operand;
    return operand.kind === 'block' ? { kind: 'block', block: blocks.get(operand.block)! } : operand;
  };

  const instructions = new Array<Instruction>(nextInstructionId);
  for (const [block, twin] of blocks) {
    const { liveIns, label, attributes, span } = block;
    Object.assign(twin, { liveIns, label, attributes, span });
    twin.edges = block.edges.map((edge) => ({ ...edge, block: blocks.get(edge.block)! }));
    for (const predecessor of block.predecessors) twin.predecessors.push(blocks.get(predecessor)!);
    for (let original = block.first; original; original = original.next) {
      const { id, description, operands, flags, memory } = original;
      const instruction = new Instruction(id, description, operands.map(copyOperand), flags, memory);
      instruction.annotations = original.annotations;
      twin.link(instruction, undefined);
      instructions[id] = instruction;
    }
  }

  for (const register of source.registers) {
    const twin = copy.registers[register.id];
    twin.type = register.type;
    twin.bank = register.bank;
    twin.registerClass = register.registerClass;
    twin.llcNumber = register.llcNumber;
    twin.useCount = register.useCount;
    if (register.hasSeveralDefinitions) for (const { id } of register.definitions) twin.addDefinition(instructions[id]);
    else if (register.definition) twin.addDefinition(instructions[register.definition.id]);
    for (const { id } of register.users) twin.addUser(instructions[id]);
  }
  return copy;
}
