// Lets `npm start`, `npm test` and `npm run build` work on a fresh clone. Plain JavaScript: nothing is installed yet.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const { packages } = readJson('package-lock.json');
const { dependencies, devDependencies } = packages[''];

const isCurrent = (name) => {
  const folder = `node_modules/${name}`;
  return (
    existsSync(`${folder}/package.json`) && readJson(`${folder}/package.json`).version === packages[folder].version
  );
};

if (!Object.keys({ ...dependencies, ...devDependencies }).every(isCurrent)) {
  execSync('npm install --include=dev --ignore-scripts --no-audit --no-fund', { stdio: 'inherit' });
}
