// A function of assembly, as a compilation.
import assemblyCode from '../driver/assembly.on-demand.ts';
import { choicesOf } from '../driver/plan.ts';
import { findRunLines } from '../driver/run-lines.ts';
import { DEFAULT_CPU } from '../driver/source.ts';
import type { AssemblyFile } from '../syntax/assembly/read.ts';
import { START_OF_TEXT } from '../syntax/diagnostics.ts';
import { createSubtarget, UnknownTarget } from '../target/subtarget.ts';
import { assemblyTimeline } from '../timeline/assembly.ts';
import { emptyTimeline } from '../timeline/traced.ts';
import { Journey } from './journey.ts';
import type { CompileRequest, Diagnostic } from './types.ts';

/** A report asks for each function of one text in turn. */
let last: { readonly request: CompileRequest; readonly file: AssemblyFile } | undefined;

function fileOf(request: CompileRequest): AssemblyFile {
  const { source, cpu, features } = request;
  if (last?.request.source === source && last.request.cpu === cpu && last.request.features === features)
    return last.file;
  const command = findRunLines(source).at(0)?.flags;
  try {
    last = {
      request,
      file: assemblyCode().readAssembly(source, { cpu: cpu ?? command?.cpu, features: features ?? command?.features }),
    };
    return last.file;
  } catch (error) {
    if (!(error instanceof UnknownTarget)) throw error;
    const diagnostics: Diagnostic[] = [{ severity: 'error', message: error.message, span: START_OF_TEXT }];
    return {
      triple: 'amdgcn',
      target: createSubtarget({ cpu: DEFAULT_CPU }),
      functions: [],
      diagnostics,
      assumptions: [],
    };
  }
}

export function assemblyJourney(request: CompileRequest): Journey {
  const file = fileOf(request);
  const { functions, triple } = file;
  const chosen = functions.find(({ name }) => name === request.functionName) ?? functions.at(0);
  const target = chosen?.target ?? file.target;
  const setting = { target, triple, module: undefined };
  const assumptions = [...file.assumptions, ...(chosen?.assumptions ?? [])];
  const timeline = chosen?.assembly
    ? assemblyTimeline(chosen.assembly(), setting, [...new Set(assumptions.map(({ message }) => message))])
    : emptyTimeline(setting);
  const refusal: Diagnostic[] = chosen?.notModelled
    ? [
        {
          severity: 'warning',
          message: `Not modelled here: ${chosen.notModelled}.`,
          span: chosen.span,
          functionName: chosen.name,
        },
      ]
    : [];
  const reading = {
    settings: {
      cpu: target.name,
      features: target.features,
      triple,
      waveSize: target.waveSize,
      functionName: chosen?.name,
      runLine: undefined,
      ...choicesOf({ unknown: [] }),
      from: undefined,
    },
    diagnostics: [...file.diagnostics, ...assumptions, ...refusal],
    runLines: [],
    functions: functions.map(({ name, span }) => ({ name, line: span.line })),
  };
  return new Journey(timeline, reading, '');
}
