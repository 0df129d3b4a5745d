import './desktop/bridge.ts';
