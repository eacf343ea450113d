import { DEFAULT_IR_FUNCTION } from '../../../mir/function-info.ts';
import type { IrFunction, IrValue } from '../../../mir/function-info.ts';
import type { Span } from '../../../mir/instruction.ts';
import { unknownName } from '../../diagnostics.ts';
import type { Described, EmbeddedModule } from '../../ir/embedded.ts';

/**
 * Checks the names that a body takes from LLVM IR. With no module, as in a dump or an excerpt, any name passes and
 * `onMissingModule` hears of it.
 */
export class IrNames {
  readonly ir: IrFunction;
  private readonly definition: Described | undefined;

  constructor(
    private readonly module: EmbeddedModule | undefined,
    functionName: string,
    span: Span,
    private readonly onMissingModule: (spelling: string, span: Span) => void,
  ) {
    this.definition = module?.describe(functionName);
    if (module && !this.definition) throw unknownName('IR function', functionName, module.functionNames, span);
    this.ir = this.definition ?? DEFAULT_IR_FUNCTION;
  }

  /** `%ir.name` or `@name`. */
  value(spelling: string, span: Span): IrValue | undefined {
    if (!this.module || !this.definition) return void this.onMissingModule(spelling, span);
    const { values } = this.definition;
    const value = values.get(spelling) ?? this.module.global(spelling);
    if (value) values.set(spelling, value);
    // An instruction may have a number that the IR does not write.
    else if (!/^%ir\.\d+$/.test(spelling)) {
      throw unknownName('IR value', spelling, [...values.keys(), ...this.module.globalNames], span);
    }
    return value;
  }

  block(name: string, span: Span): void {
    if (!this.definition) {
      if (name !== 'entry') this.onMissingModule(name, span);
    } else if (!this.definition.blockNames.has(name)) {
      throw unknownName('IR block', name, this.definition.blockNames, span);
    }
  }
}
