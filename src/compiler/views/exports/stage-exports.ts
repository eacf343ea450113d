// A function's stages as files and flags for llc.
import { llc } from '../../command/llc.ts';
import { FatalError, NotModelled } from '../../rewrite/failures.ts';
import { extractFunctions } from '../../syntax/ir-extract.ts';
import { printBody } from '../../syntax/mir/print.ts';
import type { Origin } from '../journey.ts';
import type { Stage } from '../stages.ts';
import type { Exports, StageId } from '../types.ts';
import { litTestOf } from './lit-test.ts';
import { llcFileOf } from './llc-file.ts';

const BODY = /^body:.*\n([^]*?)^\.\.\.$/m;

/** `stopsAtTranslator` says that Translate leaves out the tidying that llc does on its way to the legalizer. */
export function exportsOf(stages: readonly Stage[], origin: Origin, stopsAtTranslator: boolean): Exports {
  const { source, entry, target } = origin;

  function indexOf(id: StageId): number {
    const index = stages.findIndex((stage) => stage.id === id);
    if (index < 0) throw new RangeError(`This compilation has no stage '${id}'.`);
    return index;
  }

  const isLlvmIr = (index: number): boolean => index === 0 && entry?.isLlvmIr === true;

  function fileAfter(index: number): string {
    const { after, failure } = stages[index];
    if (failure instanceof NotModelled) return fileAfter(index - 1);
    return isLlvmIr(index) ? extractFunctions(source.module!, [after.name]) : llcFileOf(after, source.module, target);
  }

  /** The flags that say which passes take the output of one stage to that of a later one, if llc has such. */
  function passFlags(from: number, to: number): string[] | undefined {
    const route = stages.slice(from + 1, to + 1);
    if (route.some(({ id }) => id === 'allocate')) return undefined;
    const names = route.flatMap(({ passes }) => passes.map(({ pass }) => pass.name));
    if (!isLlvmIr(from)) return [`-run-pass=${names.join(',') || 'none'}`];
    // From LLVM IR, llc runs its combiners between the passes that we model.
    const { id } = stages[to];
    if (id === 'translate')
      return ['-global-isel', stopsAtTranslator ? '-stop-after=irtranslator' : '-stop-before=legalizer'];
    return id === 'legalize' && !stopsAtTranslator ? ['-global-isel', '-stop-after=legalizer'] : undefined;
  }

  function flagsBetween(from: number, to: number): string[] | undefined {
    const passes = passFlags(from, to);
    // llc ignores what is not a feature's name, and a line break would end a RUN line.
    const features = target.features
      .split(',')
      .map((text) => text.trim())
      .filter((text) => /^[\w.+-]+$/.test(text));
    return (
      passes && [
        `-mtriple=${source.triple}`,
        ...(target.gpu.startsWith('generic') ? [] : [`-mcpu=${target.name}`]),
        ...(features.length > 0 ? [`-mattr=${features.join(',')}`] : []),
        ...(target.optimizes ? [] : ['-O0']),
        ...passes,
        ...(stages[to].failure ? ['-global-isel-abort=0'] : []),
      ]
    );
  }

  /** Undefined unless the text of stage `from`, read afresh, leads to the same result. */
  function litTestBetween(from: number, to: number): string | undefined {
    const args = flagsBetween(from, to);
    if (!args) return undefined;
    const { after, failure } = stages[to];
    const input = fileAfter(from);
    const { stdout } = llc(args, input);
    // Reading renumbers blocks, so the checks come from this run.
    const body = BODY.exec(stdout)?.[1];
    const isSame = failure
      ? /^failedISel: +true/m.test(stdout)
      : body && numberless(body) === numberless(printBody(after));
    if (!isSame) return undefined;
    return litTestOf({
      args,
      input,
      isLlvmIr: isLlvmIr(from),
      functionName: after.name,
      body: failure ? undefined : body,
    });
  }

  return {
    mir: (id) => fileAfter(indexOf(id)),
    llcInput: () => fileAfter(indexOf('input')),
    llcArguments: (id) => flagsBetween(0, indexOf(id)),
    litTest(id) {
      const index = indexOf(id);
      const { after, failure } = stages[index];
      if (failure instanceof NotModelled || failure instanceof FatalError || after.blocks.length === 0)
        return undefined;
      // Text loses some things, such as the type of an unused live-in. Then the test starts a stage earlier.
      let test: string | undefined;
      for (let from = Math.max(0, index - 1); from >= 0 && !test; from--) test = litTestBetween(from, index);
      return test;
    },
  };
}

function numberless(body: string): string {
  return body.replace(/(%|bb\.)\d+/g, '$1');
}
