// The code that only logs need.
import { openLog } from './logs/open.ts';

const code = { openLog };

export default (): typeof code => code;
