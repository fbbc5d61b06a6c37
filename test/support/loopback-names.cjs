// Once loaded, every name resolves to 127.0.0.1. So a test can use a name that is not loopback's, and still ask no one.
const dns = require('node:dns');

const { lookup } = dns;
dns.lookup = (_name, ...rest) => lookup('127.0.0.1', ...rest);
