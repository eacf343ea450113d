// The code that only logs, and comparisons of files, need.
import { linksAcross, linksBetweenRuns } from './inference/distant.ts';
import { openLog } from './logs/open.ts';

const code = { openLog, linksAcross, linksBetweenRuns };

export default (): typeof code => code;
