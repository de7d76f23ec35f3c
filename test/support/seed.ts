import fc from 'fast-check';

// The same commit always passes or fails. QTM_TEST_SEED tries other inputs.
fc.configureGlobal({ seed: Number(process.env.QTM_TEST_SEED ?? 1) });
