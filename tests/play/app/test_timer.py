import asyncio

from plyground.play.app.tasks import Timer

HOUR = 3600


def test_a_shorter_wait_does_not_wait_out_the_old_one_and_a_longer_one_holds():
    async def story():
        shortened, lengthened = Timer(HOUR), Timer(0)
        lengthened.set(HOUR)
        waits = [asyncio.create_task(timer.wait()) for timer in (shortened, lengthened)]
        await asyncio.sleep(0)
        shortened.set(0)
        done, _ = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        assert done == {waits[0]}

    asyncio.run(story())
