// Writes docs/opcodes.md, the list of what the rules are for.
import { writeFileSync } from 'node:fs';
import { OPCODES_PAGE, opcodesPage } from './coverage/table.ts';

writeFileSync(OPCODES_PAGE, opcodesPage());
