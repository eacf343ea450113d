// Reads AMD GPU assembly: a compiler's output, a disassembly, or a part of either.
import type { Span } from '../../mir/instruction.ts';
import { lazy } from '../../target/decode.ts';
import { createSubtarget } from '../../target/subtarget.ts';
import type { Subtarget } from '../../target/subtarget.ts';
import { quote, ReadError } from '../diagnostics.ts';
import type { Diagnostic } from '../diagnostics.ts';
import { LIMITS, pastLimit } from '../limits.ts';
import { Notes, plainLines } from '../paste/lines.ts';
import { unwrap } from '../paste/wrappers.ts';
import { build } from './build.ts';
import type { Assembly } from './build.ts';
import type { Declarations } from './declarations.ts';
import { effectsOf, symbolicRegisterIn, unknownMnemonics } from './effects.ts';
import type { Effects } from './effects.ts';
import { flowOf, isJump, mnemonicOf } from './flow.ts';
import type { Step } from './flow.ts';
import { functionsIn } from './functions.ts';
import type { WrittenFunction } from './functions.ts';
import { featuresFor, gpuFor } from './gpu.ts';
import type { Wishes } from './gpu.ts';
import { applyResources, arrivingIn, mayHaveSpills, statesLds } from './resources.ts';
import { likelySpills, saidSpills } from './spill-marks.ts';
import { scan } from './statements.ts';
import type { WrittenInstruction } from './statements.ts';
import { isCall, trafficOf } from './traffic.ts';
import type { Traffic } from './traffic.ts';

export interface AssemblyFunction {
  readonly name: string;
  readonly span: Span;
  readonly target: Subtarget;
  /** Does the work when it is first called. Absent after an error, or when not modelled. */
  readonly assembly?: () => Assembly;
  readonly notModelled?: string;
  /** What its figures rest on that the text does not show. */
  readonly assumptions: readonly Diagnostic[];
}

export interface AssemblyFile {
  readonly triple: string;
  readonly target: Subtarget;
  readonly functions: readonly AssemblyFunction[];
  readonly diagnostics: readonly Diagnostic[];
  /** Those that hold for all functions. */
  readonly assumptions: readonly Diagnostic[];
}

/** A callee further down than this is taken to follow the calling convention, like one that the text lacks. */
const DEEPEST_CALL = 8;
const ADVICE = 'assemble it, and open what `llvm-objdump -d` prints';

/** Throws `UnknownTarget` for a GPU that we do not have. */
export function readAssembly(text: string, wishes: Wishes = {}): AssemblyFile {
  const notes = new Notes();
  const scanned = scan(unwrap(plainLines(text), notes).flat(), notes);
  const { declarations } = scanned;
  const diagnostics = notes.diagnostics;
  const written = withinLimits(functionsIn(scanned), diagnostics);
  const effects = new Map<WrittenInstruction, Effects>();
  const sound = new Set(written.filter((each) => readInstructions(each, effects, diagnostics)));
  const { cpu, diagnostics: doubts } = gpuFor(declarations, effects, wishes);

  const triple = declarations.target?.triple ?? 'amdgcn';
  const obstacle = scanned.statements.find((each) => each.kind === 'obstacle');
  const hasComments = scanned.statements.some((each) => each.kind === 'label' && each.name.startsWith('%bb.'));
  const traffics = new Map<string | number | undefined, () => Traffic>();
  let depth = 0;
  const callee = (reference: string | number | undefined): Traffic | undefined => {
    if (reference === undefined || depth === DEEPEST_CALL) return undefined;
    depth++;
    const traffic = traffics.get(reference)?.();
    depth--;
    return traffic;
  };

  const functions = written.map((each): AssemblyFunction => {
    const { name, span } = each;
    const instructions = each.statements.filter((statement) => statement.kind === 'instruction');
    const own = instructions.flatMap((instruction) => effects.get(instruction) ?? []);
    const features = [...featuresFor(name, cpu, declarations, own), wishes.features].filter(Boolean).join();
    const target = createSubtarget({ cpu, triple, features });
    const symbolic = instructions.map(symbolicRegisterIn).find(Boolean);
    const notModelled =
      target.notModelled ??
      (obstacle && `${obstacle.what} on line ${obstacle.span.line} (${ADVICE})`) ??
      (symbolic && `a register given by an expression, ${quote(symbolic)} (${ADVICE})`);
    if (notModelled || !sound.has(each)) return { name, span, target, notModelled, assumptions: [] };

    const steps = flowOf(each, effects);
    const traffic = lazy(() => trafficOf(steps, { arriving: arrivingIn(name, declarations), callee }));
    traffics.set(name, traffic).set(each.address, traffic);
    const said = saidSpills(steps);
    const guessed =
      hasComments || said.size > 0 || !mayHaveSpills(name, declarations) ? undefined : likelySpills(steps);
    const assembly = lazy(() => {
      const built = build(each, steps, traffic(), guessed ?? said, target);
      applyResources(built.fn, declarations);
      return built;
    });
    return { name, span, target, assembly, assumptions: assumptionsIn(each, steps, guessed, declarations) };
  });
  return {
    triple,
    target: createSubtarget({ cpu, triple, features: wishes.features }),
    functions,
    diagnostics,
    assumptions: [...doubts, ...unknownMnemonics(effects)],
  };
}

function withinLimits(functions: WrittenFunction[], diagnostics: Diagnostic[]): WrittenFunction[] {
  const count = (kind: string): number =>
    functions.reduce((sum, { statements }) => sum + statements.filter((each) => each.kind === kind).length, 0);
  const counts = { functions: functions.length, instructions: count('instruction') };
  const excess = (['functions', 'instructions'] as const).find((what) => counts[what] > LIMITS[what]);
  if (!excess) return functions;
  diagnostics.push({
    severity: 'error',
    message: pastLimit(`many ${excess}`, LIMITS[excess]),
    span: functions[0].span,
  });
  return [];
}

/** Returns whether all of them could be read. */
function readInstructions(
  { name, statements }: WrittenFunction,
  effects: Map<WrittenInstruction, Effects>,
  diagnostics: Diagnostic[],
): boolean {
  let errorCount = 0;
  for (const statement of statements) {
    if (statement.kind !== 'instruction') continue;
    try {
      effects.set(statement, effectsOf(statement));
    } catch (error) {
      if (!(error instanceof ReadError)) throw error;
      diagnostics.push({ ...error.diagnostic, functionName: name });
      if (++errorCount === LIMITS.errorsInFunction) break;
    }
  }
  return errorCount === 0;
}

/** What the figures rest on that the text does not show, each said at the first place where it matters. */
function assumptionsIn(
  { name, span, isFragment, isClosed }: WrittenFunction,
  steps: readonly Step[],
  guessedSpills: ReadonlySet<Step> | undefined,
  declarations: Declarations,
): Diagnostic[] {
  const isEntry = steps.some((step) => mnemonicOf(step) === 's_endpgm');
  const usesLds = (step: Step): boolean => /^ds_(?!swizzle|b?permute|param|direct|nop)/.test(mnemonicOf(step));
  const assumptions: [Step | undefined | false, Diagnostic['severity'], string][] = [
    [
      isEntry && !statesLds(name, declarations) && steps.find(usesLds),
      'warning',
      'The text does not say how much LDS this kernel takes, so the waves are worked out for none, and fewer may fit.',
    ],
    [
      steps.find((step) => step.leaves === 'cut off' && isJump(mnemonicOf(step))),
      'warning',
      "This branch's target is not in the text, so what is live there is not known, and the figures may be higher.",
    ],
    [
      steps.find(isCall),
      'note',
      "A call does not show its arguments and results: they are worked out from the callee's code, or else from the calling convention.",
    ],
    [
      steps.find((step) => /^[sv]_movrel|^s_set_gpr_idx_on/.test(mnemonicOf(step))),
      'note',
      'An indexed move does not show how long its tuple is: it is taken to reach the registers above that nothing else has read.',
    ],
    [
      steps.find((step) => guessedSpills?.has(step)),
      'note',
      "Without llc's comments, a store to a fixed place in scratch memory that is loaded again is taken for a spill.",
    ],
    [
      (isFragment || (steps.at(-1)!.leaves === 'cut off' && !isClosed)) && steps[0],
      'note',
      "This is a part of a function. Results that nothing here reads are kept live, and the whole function's figures may be higher.",
    ],
  ];
  return assumptions.flatMap(([step, severity, message]) =>
    step
      ? {
          severity,
          message,
          functionName: name,
          span: step.statement?.kind === 'instruction' ? step.statement.span : span,
        }
      : [],
  );
}
