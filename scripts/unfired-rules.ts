// Lists the rules that no fixture fires: unfired-rules.ts [ID PREFIX]
import { findFixtures } from './fixtures/files.ts';
import { runFixture, unfiredRules } from './fixtures/firing.ts';

const [prefix = ''] = process.argv.slice(2);
for (const id of unfiredRules(findFixtures().flatMap(runFixture))) {
  if (id.startsWith(prefix)) console.log(id);
}
