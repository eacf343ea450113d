import type { Block } from '../../../../mir/block.ts';
import type { Instruction } from '../../../../mir/instruction.ts';
import { use } from '../../../../mir/operands.ts';
import { S64 } from '../../../../mir/types.ts';
import type { CseBuilder } from '../../../../rewrite/cse-builder.ts';
import { targetHas, targetLacks } from '../../../../rewrite/guards.ts';
import { M0, tuple } from '../../../../target/physical-registers.ts';
import { registerClass } from '../../../../target/register-classes.ts';
import type { Subtarget } from '../../../../target/subtarget.ts';
import { rule } from '../../context.ts';
import type { LegalizeRule } from '../../context.ts';
import {
  CONSTANT_POINTER,
  implicitArgumentsOffset,
  loadField,
  readPreloaded,
  readsFromQueue,
} from '../memory/preloaded.ts';

const TRAP = 2;
const DEBUG_TRAP = 3;
const QUEUE_IN_IMPLICIT_ARGUMENTS = 200;
const GET_DOORBELL = 128;
const DOORBELL_MASK = 0x3ff;
const ABORT_WAVE = 0x400;
const INTERRUPT = 1;
const HALT = 5;

const hasHandler = (target: Subtarget): boolean => target.os === 'amdhsa' && target.has('trap-handler');

function endsFunction(root: Instruction): boolean {
  return !root.next && root.block!.edges.length === 0;
}

/** A trap in the middle of a block runs in a block of its own, and only if some lane is active. */
function trapBlock(build: CseBuilder, root: Instruction): Block {
  const block = root.block!;
  if (endsFunction(root)) return block;
  if (root.next) splitAfter(build, root);
  const trap = build.outline.addBlock();
  build.outline.connect(block, [...block.edges, { block: trap }]);
  build.before(root).emit('S_CBRANCH_EXECNZ', [], [trap]);
  build.at(trap);
  return trap;
}

function splitAfter(build: CseBuilder, root: Instruction): void {
  const block = root.block!;
  const attributes = block.attributes.filter((text) => text.startsWith('%ir-block'));
  const rest = build.outline.addBlock(block, { label: block.label, attributes });
  while (root.next) build.at(rest).move(root.next);
  for (const phi of block.successors.flatMap(({ instructions }) => instructions.filter(({ isPhi }) => isPhi))) {
    phi.operands.forEach((operand, position) => {
      if (operand.kind === 'block' && operand.block === block) build.setOperand(phi, position, rest);
    });
  }
  build.outline.connect(rest, block.edges);
  build.outline.connect(block, [{ block: rest }]);
}

/** Does what the trap handler would have done: tells the queue's doorbell to abort the wave, and halts. */
function simulateTrap(build: CseBuilder, root: Instruction): void {
  const trap = trapBlock(build, root);
  const halt = build.outline.addBlock();
  const [scalar, savedM0] = [registerClass('sreg_32'), tuple('ttmp', 2, 1)];
  build.emit('S_TRAP', [], [TRAP]);
  const doorbell = build.value('S_SENDMSG_RTN_B32', scalar, GET_DOORBELL);
  build.value('S_MOV_B32', savedM0, M0);
  const number = build.value('S_AND_B32', scalar, doorbell, DOORBELL_MASK);
  build.value('S_MOV_B32', M0, build.value('S_OR_B32', scalar, number, ABORT_WAVE));
  build.emit('S_SENDMSG', [], [INTERRUPT]);
  build.value('S_MOV_B32', M0, savedM0);
  build.emit('S_BRANCH', [], [halt]);
  build.at(halt).emit('S_SETHALT', [], [HALT]);
  build.emit('S_BRANCH', [], [halt]);
  for (const block of [trap, halt]) build.outline.connect(block, [{ block: halt }]);
}

function trapWithQueue(build: CseBuilder): void {
  const queue = readsFromQueue(build)
    ? readPreloaded(build, build.register(CONSTANT_POINTER), 'queuePtr')
    : loadField(build, S64, 'kernargSegmentPtr', implicitArgumentsOffset(build) + QUEUE_IN_IMPLICIT_ARGUMENTS);
  const argument = build.value('COPY', tuple('sgpr', 0, 2), queue);
  build.emit('S_TRAP', [], [TRAP], { implicit: [use(argument, { isImplicit: true })] });
}

export const trapRules: LegalizeRule[] = [
  rule({
    id: 'legalize.trap.end',
    opcodes: ['G_TRAP'],
    guards: [targetLacks('a trap handler on this operating system', hasHandler)],
    emit(build, root) {
      trapBlock(build, root);
      build.emit('S_ENDPGM', [], [0]);
    },
    why: () => 'With no trap handler to call, a trap just ends the wave.',
  }),
  rule({
    id: 'legalize.trap.with-queue',
    opcodes: ['G_TRAP'],
    guards: [targetLacks("a way for the handler to find the wave's queue", (target) => target.generation >= 9)],
    emit: trapWithQueue,
    why: (_root, { target }) => `On ${target.name} the trap handler expects the queue's address in s[0:1].`,
  }),
  rule({
    id: 'legalize.trap.simulated',
    opcodes: ['G_TRAP'],
    guards: [
      targetHas('the bug that ignores a trap in privileged mode', (target) => target.has('priv-enabled-trap2-nop-bug')),
    ],
    emit: simulateTrap,
    why: (_root, { target }) => `${target.name} may ignore S_TRAP, so the wave also reports its own abort and halts.`,
  }),
  rule({
    id: 'legalize.trap.handler',
    opcodes: ['G_TRAP'],
    emit: (build) => build.emit('S_TRAP', [], [TRAP]),
    why: () => 'S_TRAP calls the trap handler of the runtime.',
  }),
  rule({
    id: 'legalize.trap.debug',
    opcodes: ['G_DEBUGTRAP'],
    guards: [targetHas('a trap handler on this operating system', hasHandler)],
    emit: (build) => build.emit('S_TRAP', [], [DEBUG_TRAP]),
    why: () => 'S_TRAP hands the wave to the debugger.',
  }),
  rule({
    id: 'legalize.trap.debug-ignored',
    opcodes: ['G_DEBUGTRAP'],
    emit: (build, root) => build.erase(root),
    why: () => 'With no trap handler, a debug trap does nothing.',
  }),
];
