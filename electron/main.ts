import './desktop/app.ts';
