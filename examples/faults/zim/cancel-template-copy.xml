<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="cec36199" kind="exception" delay-ms="0">
    <Message>AssertionError</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>menuitem:Edit</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "Edit"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>Edit/menuitem:Templates</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "Templates"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Templates</Window>
    <Component>tree/cell</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>cell "Print"</Value></Property>
      <Property><Name>Item</Name><Value>Print</Value></Property>
      <Property><Name>ItemIndex</Name><Value>4</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Templates</Window>
    <Component>button:Copy</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Copy"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Copy_Template</Window>
    <Component></Component>
    <Action>close</Action>
    <WindowFlag>TRUE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>dialog "Copy Template"</Value></Property>
    </Attributes>
  </Step>
</Testcase>
