import { stackSpelling } from '../../../mir/frame.ts';
import type { Frame, StackObject } from '../../../mir/frame.ts';
import { ReadError } from '../../diagnostics.ts';
import type { HeaderFields } from './header-schema.ts';
import type { Header } from './header.ts';
import type { Scanner } from './scanner.ts';

/** Stack objects by the ids that the text gives them. Like llc, it numbers them afresh, the fixed ones backwards. */
export class StackTable {
  private readonly bySpelling = new Map<string, StackObject>();

  constructor(
    header: Header,
    private readonly fields: HeaderFields,
  ) {
    for (const key of ['fixedStack', 'stack'] as const) {
      const isFixed = key === 'fixedStack';
      fields[key].forEach((entry, index, { length }) => {
        const { id, name = '', type: kind = 'default', offset = 0, size = 0, alignment, ...carried } = entry;
        const spelling = stackSpelling(isFixed, id);
        if (this.bySpelling.has(spelling)) {
          throw new ReadError(`${spelling} is defined twice`, header.spanOf([key, index, 'id']));
        }
        const newId = isFixed ? length - 1 - index : index;
        this.bySpelling.set(spelling, {
          id: newId,
          isFixed,
          name,
          kind,
          offset,
          size,
          alignment: alignment || 1,
          carried,
        });
      });
    }
  }

  get frame(): Frame {
    const objects = [...this.bySpelling.values()].sort((a, b) => Number(b.isFixed) - Number(a.isFixed) || a.id - b.id);
    const { stackSize = 0, hasCalls = false, isReturnAddressTaken = false, ...carried } = this.fields.frameInfo ?? {};
    return { objects, stackSize, hasCalls, isReturnAddressTaken, carried };
  }

  /** Reads `%stack.N` or `%fixed-stack.N`, if that is next. */
  read(scanner: Scanner): StackObject | undefined {
    const start = scanner.position;
    const isFixed = scanner.takeJoined('%fixed-stack.');
    if (!isFixed && !scanner.takeJoined('%stack.')) return undefined;
    const spelling = stackSpelling(isFixed, scanner.count('the number of a stack object'));
    if (scanner.takeJoined('.')) scanner.word();
    const object = this.bySpelling.get(spelling);
    if (object) return object;
    throw scanner.errorFrom(start, `${spelling} is not in the function's '${isFixed ? 'fixedStack' : 'stack'}' list`);
  }
}
