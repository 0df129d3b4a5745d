// Loaded with `node --require`. The clock runs on from the date in CLOCK_AT.
const { now } = Date;
const shift = Date.parse(process.env.CLOCK_AT) - now();
Date.now = () => now() + shift;
