#!/usr/bin/env node
import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { checkCommand } from './check.ts';
import { compileCommand } from './compile.ts';
import { gradeCommand } from './grade.ts';
import { linkCommand } from './link.ts';
import { openCommand } from './open.ts';
import { print } from './output.ts';
import { reportCommand } from './report.ts';
import { serveCommand } from './serve.ts';

const program = new Command('mirscope')
  .description(manifest.description)
  .version(manifest.version, '--version')
  .enablePositionalOptions()
  .addCommand(compileCommand, { isDefault: true })
  .addCommand(checkCommand)
  .addCommand(gradeCommand)
  .addCommand(linkCommand)
  .addCommand(openCommand)
  .addCommand(reportCommand)
  .addCommand(serveCommand);

for (const command of [program, ...program.commands]) command.configureOutput({ writeOut: print });

try {
  await program.parseAsync();
} catch (error) {
  console.error(`mirscope: error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
