// The pass table. Nothing else tests a stage's name: what the rest needs to know of a stage is a field here.
import { allocationWarning } from '../analysis/figures.ts';
import type { MachineFunction } from '../mir/function.ts';
import { allocate } from '../passes/allocate/pass.ts';
import { selectBanks } from '../passes/banks/classic/pass.ts';
import { selectUniformBanks } from '../passes/banks/uniformity-assign/pass.ts';
import { legalizeBanks } from '../passes/banks/uniformity-legalize/pass.ts';
import { expandPseudos } from '../passes/expand/pass.ts';
import { lowerLaneMasks } from '../passes/lane-masks/pass.ts';
import { legalize } from '../passes/legalize/pass.ts';
import { selectInstructions } from '../passes/select/pass.ts';
import type { Code } from './code.ts';
import combineCode from './combine.on-demand.ts';
import type { StageEntry } from './entries.ts';
import foldCode from './fold.on-demand.ts';
import irCode from './ir.on-demand.ts';
import scheduleCode from './schedule.on-demand.ts';

const OPTIMIZING = { optimizes: true };

/** In pipeline order. */
export const TABLE: readonly StageEntry[] = [
  {
    id: 'input',
    label: 'Input',
    purpose: 'The function as it was read.',
    author: 'input',
    language: 'mir',
    passes: [],
  },
  {
    id: 'prepare',
    label: 'Prepare',
    purpose: 'MIRscope’s own pass, not LLVM’s: loads kernel arguments, and makes control flow fit a wave.',
    author: 'ours',
    language: 'ir',
    passes: [{ name: 'prepare', code: () => irCode().prepare, note: preparingNote }],
  },
  {
    id: 'translate',
    label: 'Translate',
    purpose: 'Turns LLVM IR into generic MIR, and passes arguments in registers.',
    author: 'equals llc',
    reads: 'ir',
    language: 'mir',
    passes: [{ name: 'irtranslator', code: () => irCode().translator }],
    llcStop: '-stop-after=irtranslator',
  },
  {
    id: 'combine',
    label: 'Combine',
    purpose: 'Simplifies what the translator made, and moves constants to where they are read.',
    author: 'equals llc',
    language: 'mir',
    passes: [
      {
        name: 'amdgpu-prelegalizer-combiner',
        code: () => combineCode().beforeLegalizer,
        only: OPTIMIZING,
        isEarly: true,
      },
      { name: 'localizer', code: () => combineCode().localizer, only: OPTIMIZING, isEarly: true },
    ],
    isDueFor: needsLegalizing,
    llcStop: '-stop-before=legalizer',
  },
  {
    id: 'legalize',
    label: 'Legalize',
    purpose: 'Rewrites types and operations that the GPU lacks into ones that it has.',
    author: 'equals llc',
    language: 'mir',
    passes: [{ name: 'legalizer', code: () => legalize, sets: 'legalized' }],
    isDueFor: needsLegalizing,
    llcStop: '-stop-after=legalizer',
  },
  {
    id: 'combine',
    label: 'Combine',
    purpose: 'Simplifies what the legalizer left, using only legal instructions.',
    author: 'equals llc',
    language: 'mir',
    passes: [{ name: 'amdgpu-postlegalizer-combiner', code: () => combineCode().afterLegalizer, only: OPTIMIZING }],
    isDueFor: needsBanks,
    assumes: ['legalized'],
    hidesWhenIdle: true,
    llcStop: '-stop-after=amdgpu-postlegalizer-combiner',
  },
  {
    id: 'lanemasks',
    label: 'Lane masks',
    purpose: 'Merges booleans that cross divergent control flow, as masks of lanes.',
    author: 'equals llc',
    language: 'mir',
    passes: [{ name: 'amdgpu-global-isel-divergence-lowering', code: () => lowerLaneMasks, takesRejected: true }],
    isDueFor: needsBanks,
    assumes: ['legalized'],
    hidesWhenIdle: true,
  },
  {
    id: 'banks',
    label: 'Banks',
    purpose: 'Puts each value in SGPRs, VGPRs or a lane mask, with copies between.',
    author: 'equals llc',
    language: 'mir',
    passes: [
      { name: 'regbankselect', code: () => selectBanks, only: { banks: 'classic' }, sets: 'regBankSelected' },
      {
        name: 'amdgpu-regbankselect',
        code: () => selectUniformBanks,
        only: { banks: 'uniformity' },
        sets: 'regBankSelected',
      },
      { name: 'amdgpu-regbanklegalize', code: () => legalizeBanks, only: { banks: 'uniformity' } },
    ],
    assumes: ['legalized'],
    choice: 'banks',
    // The uniformity-based selector takes for granted that lane masks have been lowered.
    reliesOn: 'lanemasks',
  },
  {
    id: 'combine',
    label: 'Combine',
    purpose: 'Finds medians, clamps and other forms that depend on a value’s bank.',
    author: 'equals llc',
    language: 'mir',
    passes: [{ name: 'amdgpu-regbank-combiner', code: () => combineCode().afterBanks, only: OPTIMIZING }],
    isDueFor: needsSelection,
    assumes: ['legalized', 'regBankSelected'],
    hidesWhenIdle: true,
    llcStop: '-stop-before=instruction-select',
  },
  {
    id: 'select',
    label: 'Select',
    purpose: 'Replaces generic instructions with the GPU’s own, from the bottom up.',
    author: 'equals llc',
    language: 'mir',
    passes: [{ name: 'instruction-select', code: () => selectInstructions, sets: 'selected' }],
    isDueFor: needsSelection,
    assumes: ['legalized', 'regBankSelected'],
    llcStop: '-stop-after=instruction-select',
  },
  {
    id: 'fold',
    label: 'Fold',
    purpose: 'MIRscope’s own pass, not LLVM’s: folds copies and constants into operands, and saves repeated work.',
    author: 'ours',
    language: 'mir',
    passes: [{ name: 'fold', code: () => foldCode().fold, only: OPTIMIZING }],
    isDueFor: isSsa,
    hidesWhenIdle: true,
  },
  {
    id: 'schedule',
    label: 'Schedule',
    purpose: 'MIRscope’s own scheduler, not LLVM’s: reorders instructions so that fewer registers are live at once.',
    author: 'ours',
    language: 'mir',
    passes: [{ name: 'schedule', code: () => scheduleCode().schedule, only: OPTIMIZING }],
    isDueFor: isSsa,
    hidesWhenIdle: true,
  },
  {
    id: 'allocate',
    label: 'Allocate',
    purpose: 'MIRscope’s own allocator, not LLVM’s: llc may choose other registers.',
    author: 'ours',
    language: 'mir',
    passes: [{ name: 'allocate', code: () => allocate, warning: allocationWarning }],
    isDueFor: (fn) => fn.registers.some(({ definition }) => definition),
    assignsRegisters: true,
  },
  {
    id: 'expand',
    label: 'Expand',
    purpose: 'Turns copies and other pseudo-instructions into real moves.',
    author: 'equals llc',
    language: 'mir',
    passes: [{ name: 'postrapseudos', code: () => expandPseudos, takesRejected: true }],
    isDueFor: () => true,
    expandsCopies: true,
  },
];

function preparingNote(input: Code): string | undefined {
  if (input.language !== 'ir' || irCode().isPrepared(input.definition!)) return undefined;
  return (
    "MIRscope's own pass prepared this IR for translation, so llc's code may differ. " +
    'For the same code, give it the output of llc -global-isel -stop-before=irtranslator'
  );
}

function isSsa(fn: MachineFunction): boolean {
  return fn.properties.isSSA && fn.registers.some(({ definition }) => definition);
}

function needsLegalizing(fn: MachineFunction): boolean {
  return !fn.properties.legalized && needsBanks(fn);
}

function needsBanks(fn: MachineFunction): boolean {
  return !fn.properties.regBankSelected && needsSelection(fn);
}

/** A type says nothing by itself: SelectionDAG leaves one on the registers of a kernel's inputs, beside their class. */
function needsSelection(fn: MachineFunction): boolean {
  return (
    !fn.properties.selected &&
    (fn.registers.some(({ definition, registerClass }) => definition && !registerClass) ||
      fn.instructions.some((instruction) => instruction.isGeneric))
  );
}
