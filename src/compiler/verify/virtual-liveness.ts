// Every virtual register is defined before it is read. llc looks only when the function tracks liveness.
import { postOrder } from '../analysis/control-flow.ts';
import type { Block } from '../mir/block.ts';
import type { Instruction } from '../mir/instruction.ts';
import { isRegisterOperand } from '../mir/operands.ts';
import type { RegisterOperand } from '../mir/operands.ts';
import type { VirtualRegister } from '../mir/registers.ts';
import type { Findings } from './findings.ts';

/** Searches for a definition give up after this many blocks in all, which keeps the check linear. */
const SEARCH_BUDGET = 500_000;

/** A read that its own block's earlier instructions do not supply, or a phi's read at the end of `block`. */
interface OpenRead {
  readonly register: VirtualRegister;
  readonly reader: Instruction;
  readonly block: Block;
}

/** How a block leaves the registers that it writes or kills. */
type Exits = Map<VirtualRegister, State>;
type State = 'live' | 'killed' | 'dead';

/** Of two effects on one register, the later in this list wins. */
const STATES_BY_PRECEDENCE: readonly State[] = ['dead', 'killed', 'live'];

function stateAfter({ isDef, isDead }: RegisterOperand): State {
  return isDef ? (isDead ? 'dead' : 'live') : 'killed';
}

function byPrecedence(a: RegisterOperand, b: RegisterOperand): number {
  return STATES_BY_PRECEDENCE.indexOf(stateAfter(a)) - STATES_BY_PRECEDENCE.indexOf(stateAfter(b));
}

export function reads(operand: RegisterOperand): boolean {
  return !operand.isUndef && !operand.isInternal && (!operand.isDef || operand.subRegister !== undefined);
}

export function checkVirtualLiveness(findings: Findings): void {
  const { fn } = findings;
  const openReads: OpenRead[] = [];
  const states = new Array<State | undefined>(fn.registers.length).fill(undefined);
  const exits = new Map(fn.blocks.map((block) => [block, scanBlock(findings, block, states, openReads)]));
  for (const register of fn.properties.isSSA ? [] : fn.registers) {
    if (!register.type || !register.hasSeveralDefinitions) continue;
    const message = `${register} is defined twice, but the passes on generic code assume one definition`;
    findings.warn(register.definitions[1], message);
  }
  if (openReads.length > 0) checkOpenReads(findings, openReads, exits);
  if (fn.blocks.some((block) => block.first?.isPhi)) checkPhis(findings);
}

/** `states` is by register id. It comes empty, and is left so. */
function scanBlock(findings: Findings, block: Block, states: (State | undefined)[], openReads: OpenRead[]): Exits {
  const isTracked = findings.fn.properties.tracksRegLiveness;
  const touched: VirtualRegister[] = [];
  // The defs and kills of a bundle take effect together, after its reads.
  const effects: RegisterOperand[] = [];
  let effectCount = 0;
  for (let reader = block.first; reader; reader = reader.next) {
    const { operands, isPhi, isDebug } = reader;
    for (let index = 0; index < operands.length && !isDebug; index++) {
      const operand = operands[index];
      if (!isRegisterOperand(operand) || !operand.register.isVirtual) continue;
      const { register } = operand;
      if (operand.isDef || (operand.isKill && reads(operand))) effects[effectCount++] = operand;
      if (!reads(operand)) continue;
      const state = states[register.id];
      if (!register.definition) findings.report(isTracked, reader, `${register} is used but never defined`);
      else if (isPhi) openReads.push({ register, reader, block: reader.operand(index + 1, 'block').block });
      else if (!state) openReads.push({ register, reader, block });
      else if (state !== 'live')
        findings.report(isTracked && state === 'killed', reader, `${register} is read after it is marked ${state}`);
    }
    if (reader.next?.isBundledWithPrevious) continue;
    if (effectCount > 1) {
      effects.length = effectCount;
      effects.sort(byPrecedence);
    }
    for (let index = 0; index < effectCount; index++) {
      const register = effects[index].register as VirtualRegister;
      if (!states[register.id]) touched.push(register);
      states[register.id] = stateAfter(effects[index]);
    }
    effectCount = 0;
  }

  const exits: Exits = new Map();
  for (const register of touched) {
    if (block.edges.length > 0) exits.set(register, states[register.id]!);
    states[register.id] = undefined;
  }
  return exits;
}

function checkOpenReads(findings: Findings, openReads: readonly OpenRead[], exits: ReadonlyMap<Block, Exits>): void {
  const { fn } = findings;
  const searched = new Map<VirtualRegister, Set<Block>>();
  let budget = SEARCH_BUDGET;

  /** Whether some path from the function's start reaches the end of one of `pending` with no definition. */
  const isEverUndefined = (register: VirtualRegister, pending: Block[]): boolean => {
    const seen = searched.get(register) ?? new Set();
    searched.set(register, seen);
    for (let block; (block = pending.pop()) && budget-- > 0;) {
      if (seen.has(block) || exits.get(block)!.get(register) === 'live') continue;
      if (block === fn.blocks[0]) return true;
      seen.add(block);
      for (const predecessor of block.predecessors) pending.push(predecessor);
      budget -= block.predecessors.length;
    }
    return false;
  };

  for (const { register, reader, block } of openReads) {
    const home = register.definitions[0].block!;
    const isAtStart = block === fn.blocks[0] && !reader.isPhi;
    budget -= block.predecessors.length;
    if (budget > 0 && (isAtStart || isEverUndefined(register, reader.isPhi ? [block] : [...block.predecessors]))) {
      const message = `${register} is read ${home === block ? 'before its definition' : 'on a path that does not define it'}`;
      // llc overlooks a read that comes too early in the first block.
      findings.report(fn.properties.tracksRegLiveness && !isAtStart, reader, message);
    }
  }
}

function checkPhis(findings: Findings): void {
  const { fn } = findings;
  const reachable = new Set(postOrder(fn));
  for (const block of reachable) {
    for (let phi = block.first; phi?.isPhi; phi = phi.next) {
      const sources = new Set(phi.operands.flatMap((operand) => (operand.kind === 'block' ? operand.block : [])));
      const missing = block.predecessors.find((predecessor) => !sources.has(predecessor));
      if (missing) return findings.error(phi, `this phi has no value for the predecessor ${missing}`);
      const readsValue = phi.operands.some(
        (operand, index) =>
          isRegisterOperand(operand) && reads(operand) && reachable.has(phi.operand(index + 1, 'block').block),
      );
      if (readsValue && !fn.properties.tracksRegLiveness) {
        return findings.error(phi, "llc accepts a phi only in a function that says 'tracksRegLiveness: true'");
      }
    }
  }
}
