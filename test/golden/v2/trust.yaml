keys: [publisher.pub]
origin: probeseal/de46272a494fb2e73e2cc4bd4d8e9877
witnesses: ["witness.test+7596c1e5+BDtO1NQcoJ1D7G20gIjyd2+PAwcz7dIahNxy8UHKuLMG"]
tsa_roots: [root.pem]
require: evidenced
