console.info(`JEV Browser ${BUILD_ID}`);
