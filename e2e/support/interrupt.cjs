// Loaded with `node --require`. At the Nth call that changes the disk, it kills the process or fails as a full disk would.
const fs = require('node:fs');

const { INTERRUPT_AT, INTERRUPT_WITH } = process.env;
const needingSpace = ['writeFileSync', 'mkdirSync', 'renameSync', 'linkSync'];
const names = INTERRUPT_WITH === 'kill' ? [...needingSpace, 'rmSync', 'rmdirSync', 'chmodSync'] : needingSpace;
let calls = 0;

for (const name of names) {
  const real = fs[name];
  fs[name] = (...args) => {
    calls += 1;
    if (calls !== Number(INTERRUPT_AT)) return real(...args);
    fs.writeSync(2, 'interrupted\n');
    if (name === 'writeFileSync') real(args[0], args[1].slice(0, args[1].length >> 1), args[2]);
    if (INTERRUPT_WITH === 'kill') process.kill(process.pid, 'SIGKILL');
    throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });
  };
}
