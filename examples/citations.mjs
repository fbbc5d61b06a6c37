// The docs pages of the made-up service, and the conditions by which a synthetic run cites its evidence.
const SENTENCES = {
  walled: 'To leave the sandbox you must verify a mobile phone number.',
  open: 'Every key works in production from its first request.',
  credit: 'Notebooks are paid for from prepaid credit.',
  terms: 'Automated clients are welcome to use the API.',
};

export function docsSteps({ blocker }) {
  const paragraphs = [blocker ? SENTENCES.walled : SENTENCES.open, SENTENCES.credit, SENTENCES.terms];
  const page = [
    '<!doctype html>',
    '<title>Getting started</title>',
    '<h1>Getting started</h1>',
    ...paragraphs.map((sentence) => `<p>${sentence}</p>`),
    '<p>Test your key with <code>POST /v3/ping</code>, which answers with credentialsValid.</p>',
    '',
  ];
  return [
    {
      label: '07-docs',
      call: 'GET /docs',
      type: 'text/html',
      body: page.join('\n'),
      shown: '<h1>Getting started</h1>\n…',
    },
    { label: '08-openapi', call: 'GET /v3/openapi.json', body: '{"openapi":"3.1.0","paths":{"/v3/notebooks":{}}}' },
  ];
}

/** The entry's `because`, a line at a time. */
export function because({ blocker, sandbox, price }) {
  const says = (words) => `{ step: 07-docs, quote: "${words}" }`;
  const wall = says('must verify a mobile phone number');
  return [
    'because:',
    ...(blocker ? [`  blocker: [${wall}]`] : []),
    `  access: [${blocker ? wall : '{ step: 01-apikey-request, status: 200, path: /sandbox, equals: false }'}]`,
    `  payment: [${says('paid for from prepaid credit')}, { step: 03-check, path: /price, equals: "${price}" }]`,
    '  interface: [{ step: 08-openapi, status: 200, path: /openapi, exists: true }]',
    `  completion: [{ step: 05-get, path: /sandbox, equals: ${sandbox} }]`,
    `  docs: [${says('Test your key with POST /v3/ping')}, { step: 02-ping, path: /credentialsValid, equals: true }]`,
    `  permissive-tos: [${says('Automated clients are welcome')}]`,
  ];
}
