// Stands in for a browser: it keeps cookies and follows redirects. It notes each address that it is asked to open.
const fs = require('node:fs');
const path = require('node:path');

async function visit(start) {
  const cookies = new Map();
  for (let address = start, hops = 0; address && hops < 20; hops += 1) {
    const headers = { cookie: [...cookies.values()].join('; ') };
    const response = await fetch(address, { headers, redirect: 'manual' });
    for (const [pair] of response.headers.getSetCookie().map((cookie) => cookie.split(';'))) {
      cookies.set(pair.split('=')[0], pair);
    }
    await response.text();
    const location = response.headers.get('location');
    address = location && new URL(location, address).href;
  }
}

fs.appendFileSync(path.join(process.env.HOME, 'opened'), `${process.argv[2]}\n`);
void visit(process.argv[2]);
