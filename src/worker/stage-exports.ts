import type { CompileRequest, StageId } from '../compiler/views/types.ts';
import { compilerExplorerAddress, llcCommand } from '../link/llc-command.ts';
import { compilationOf } from './compilations.ts';

/** What the Export menu offers of a stage. */
export interface ExportedTexts {
  readonly mir: string;
  readonly litTest: string | undefined;
  readonly command: string | undefined;
  /** In Compiler Explorer. Absent with no command, or when it would be too long. */
  readonly address: string | undefined;
}

export function stageExports(request: CompileRequest, stage: StageId): ExportedTexts {
  const compilation = compilationOf(request);
  const args = compilation.llcArguments(stage);
  const run = args && {
    args,
    input: compilation.llcInput(),
    isLlvmIr: compilation.timeline.snapshots[0].traits.language === 'ir',
  };
  return {
    mir: compilation.mir(stage),
    litTest: compilation.litTest(stage),
    command: run && llcCommand(run),
    address: run && compilerExplorerAddress(run),
  };
}
